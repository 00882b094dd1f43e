// Proposals that contradict each other: a fact and its reverse, in a relation that runs one way.
// That is one with five facts or more, where none of a sample is mutual. A row shows the weaker proposal.
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
WITH head, collect(tail) AS tails, collect(proposal) AS proposals
MATCH (head)<-[rival:DISCOVERED_FACT]-(tail WHERE tail IN tails)
UNWIND [proposal IN proposals WHERE endNode(proposal) = tail AND proposal.relation = rival.relation
        AND [proposal.score, elementId(proposal)] < [rival.score, elementId(rival)]] AS proposal
WITH collect([proposal, rival]) AS pairs, collect(DISTINCT proposal.relation) AS relations
CALL (relations) {
  MATCH ()-[fact WHERE type(fact) IN relations]->()
  WITH type(fact) AS relation, collect(fact) AS facts
  WHERE size(facts) >= 5 AND none(i IN range(0, size(facts) - 1, size(facts) / 20 + 1) WHERE EXISTS {
    WITH startNode(facts[i]) AS head, endNode(facts[i]) AS tail
    MATCH (tail)-[back WHERE type(back) = relation]->(head)
  })
  RETURN collect(relation) AS one_way
}
UNWIND [pair IN pairs WHERE pair[0].relation IN one_way] AS pair
WITH DISTINCT pair // drops the lists, which Neo4j would count against its memory for each sorted row
RETURN startNode(pair[0]) AS head, pair[0].relation AS relation, endNode(pair[0]) AS tail,
       pair[0].score AS score, pair[0].model AS model, pair[1].score AS reverse_score
ORDER BY score DESC LIMIT 100
