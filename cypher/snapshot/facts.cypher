// The known and the rejected facts of some heads, one row a relation.
// $heads: element ids, which the result gives by position. $excluded: types that are no facts.
UNWIND range(0, size($heads) - 1) AS position
MATCH (head WHERE elementId(head) = $heads[position])-[edge:!DISCOVERED_FACT]->(tail)
WHERE NOT type(edge) IN $excluded
WITH position, edge, tail, edge:REJECTED_FACT AS rejected
RETURN CASE WHEN rejected THEN edge.relation ELSE type(edge) END AS relation, rejected,
       collect(position) AS heads, collect(elementId(tail)) AS tails
