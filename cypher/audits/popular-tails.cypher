// Tails proposed for ten heads or more, and for over twice as many as they are known for.
MATCH ()-[proposal:DISCOVERED_FACT]->(tail)
WITH tail, proposal.relation AS relation, count(*) AS proposed
WHERE proposed >= 10
WITH tail, collect([relation, proposed]) AS offers
CALL (tail) {
  MATCH (tail)<-[fact]-(head)
  WITH type(fact) AS relation, count(DISTINCT head) AS heads
  RETURN collect([relation, heads]) AS counts
}
UNWIND offers AS offer
WITH tail, offer[0] AS relation, offer[1] AS proposed,
     coalesce(head([count IN counts WHERE count[0] = offer[0] | count[1]]), 0) AS known
WHERE proposed > 2 * known
RETURN relation, tail, proposed, known
ORDER BY proposed DESC, relation LIMIT 100
