// The proposal, with the shortest paths of known facts between its ends.
MATCH (head)-[proposal:DISCOVERED_FACT {relation: $relation}]->(tail)
WHERE any(key IN keys(head) WHERE toStringOrNull(head[key]) = $head)
  AND any(key IN keys(tail) WHERE toStringOrNull(tail[key]) = $tail)
WITH head, proposal, tail LIMIT 1
OPTIONAL MATCH path = allShortestPaths((head)-[*..3]-(tail))
WHERE none(step IN relationships(path) WHERE type(step) IN ['DISCOVERED_FACT', 'REJECTED_FACT'])
RETURN head, proposal, tail, path LIMIT 10
