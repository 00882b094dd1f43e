// The element ids of the edges, parallel ones too, that state some facts.
// $heads: for each head's element id, a map from its tails' element ids to lists of relations.
// So a head's edges are read once, however many of them are asked for.
UNWIND keys($heads) AS id
MATCH (head WHERE elementId(head) = id)-[edge]->(tail)
WHERE type(edge) IN $heads[id][elementId(tail)]
RETURN collect(elementId(edge)) AS edges
