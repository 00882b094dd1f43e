// The edges that state, propose or reject some facts.
// $heads, $relations, $tails: one item a fact. Heads and tails are element ids.
UNWIND range(0, size($heads) - 1) AS i
MATCH (head WHERE elementId(head) = $heads[i]), (tail WHERE elementId(tail) = $tails[i])
CALL (head, tail, i) {
  MATCH (head)-[edge]->(tail)
  WHERE $relations[i] = CASE WHEN edge:DISCOVERED_FACT|REJECTED_FACT THEN edge.relation ELSE type(edge) END
  RETURN edge
}
RETURN collect(DISTINCT elementId(edge)) AS edges
