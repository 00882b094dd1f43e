// The element ids of the edges, parallel ones too, that state some facts.
// $heads, $relations, $tails: one item a fact. Heads and tails are element ids.
UNWIND range(0, size($heads) - 1) AS i
MATCH (head WHERE elementId(head) = $heads[i])-[edge]->(tail)
WHERE type(edge) = $relations[i] AND elementId(tail) = $tails[i]
RETURN collect(elementId(edge)) AS edges
