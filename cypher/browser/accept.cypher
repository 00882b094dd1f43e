// Accept the proposal. Nothing happens unless exactly one matches.
MATCH (head)-[proposal:DISCOVERED_FACT {relation: $relation}]->(tail)
WHERE any(key IN keys(head) WHERE toStringOrNull(head[key]) = $head)
  AND any(key IN keys(tail) WHERE toStringOrNull(tail[key]) = $tail)
WITH collect(proposal) AS found WHERE size(found) = 1
WITH found[0] AS proposal, startNode(found[0]) AS head, endNode(found[0]) AS tail
CREATE (head)-[fact:$($relation) {kbgraph_score: proposal.score, kbgraph_model: proposal.model,
  kbgraph_run: proposal.run, kbgraph_because: proposal.because, kbgraph_decided_at: datetime()}]->(tail)
DELETE proposal
RETURN head, fact, tail LIMIT 1
