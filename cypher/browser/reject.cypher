// Reject the proposal, but not its mirror. Nothing happens unless exactly one matches.
MATCH (head)-[proposal:DISCOVERED_FACT {relation: $relation}]->(tail)
WHERE any(key IN keys(head) WHERE toStringOrNull(head[key]) = $head)
  AND any(key IN keys(tail) WHERE toStringOrNull(tail[key]) = $tail)
WITH collect(proposal) AS found WHERE size(found) = 1
WITH found[0] AS proposal, startNode(found[0]) AS head, endNode(found[0]) AS tail
CREATE (head)-[rejection:REJECTED_FACT]->(tail)
SET rejection = properties(proposal), rejection.decided_at = datetime(), rejection.rounded = null
DELETE proposal
RETURN head, rejection, tail LIMIT 1
