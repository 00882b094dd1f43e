// Proposals that would give a head a second value of a nearly single-valued relation.
// That is one with five heads or more, and at most 1.1 tails for each.
MATCH (head)
CALL (head) { MATCH (head)-[fact]->(tail) RETURN type(fact) AS relation, count(DISTINCT tail) AS tails }
WITH relation, count(*) AS heads, avg(tails) AS tails
WHERE heads >= 5 AND tails <= 1.1
WITH collect(relation) AS single_valued
MATCH (head)-[proposal:DISCOVERED_FACT WHERE proposal.relation IN single_valued]->()
// Grouped, so that a head's facts are searched once for a relation, not once for each proposal.
WITH head, proposal.relation AS relation, collect(proposal) AS proposals, max(proposal.score) AS best
ORDER BY best DESC
CALL (head, relation) {
  MATCH (head)-[fact WHERE type(fact) = relation]->(current)
  RETURN current LIMIT 1
}
WITH head, relation, proposals, current LIMIT 100
UNWIND proposals AS proposal
RETURN head, relation, endNode(proposal) AS tail, proposal.score AS score, proposal.model AS model, current
ORDER BY score DESC LIMIT 100
