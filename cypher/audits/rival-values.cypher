// Proposals that contradict each other: two values of a nearly single-valued relation for one head.
// That is one with five heads or more, and at most 1.1 tails for each. A row shows the weaker proposal.
MATCH (head)
CALL (head) { MATCH (head)-[fact]->(tail) RETURN type(fact) AS relation, count(DISTINCT tail) AS tails }
WITH relation, count(*) AS heads, avg(tails) AS tails
WHERE heads >= 5 AND tails <= 1.1
WITH collect(relation) AS single_valued
MATCH (head)-[proposal:DISCOVERED_FACT WHERE proposal.relation IN single_valued]->()
WITH head, proposal ORDER BY proposal.score DESC
WITH head, proposal.relation AS relation, collect(proposal) AS rivals
UNWIND rivals[1..] AS proposal
RETURN head, relation, endNode(proposal) AS tail, proposal.score AS score, proposal.model AS model,
       endNode(rivals[0]) AS rival, rivals[0].score AS rival_score
ORDER BY score DESC LIMIT 100
