// Proposals that close a cycle in a relation that has none, such as being one's own ancestor.
// A cycle has up to eight known facts. A relation has none if no fact of a sample lies on one.
// Hubs, which have over 10,000 facts, are passed over, since each search would read them all.
CALL () {
  MATCH (hub WHERE COUNT { (hub)--() } > 10000)
  WHERE COUNT { (hub)-[:!DISCOVERED_FACT]-() } > 10000
  RETURN collect(hub) AS hubs
}
MATCH (tail)<-[proposal:DISCOVERED_FACT]-(head WHERE head <> tail)
WHERE NOT head IN hubs AND NOT tail IN hubs
WITH hubs, tail, collect(proposal) AS proposals
CALL (tail) { MATCH (tail)-[fact]->() RETURN collect(DISTINCT type(fact)) AS onward }
UNWIND [proposal IN proposals WHERE proposal.relation IN onward] AS proposal
WITH hubs, collect(proposal) AS candidates, collect(DISTINCT proposal.relation) AS relations
CALL (relations, hubs) {
  MATCH (head)-[fact WHERE type(fact) IN relations]->(tail WHERE head <> tail)
  WHERE NOT head IN hubs AND NOT tail IN hubs
  WITH type(fact) AS relation, collect(fact) AS facts
  WHERE none(i IN range(0, size(facts) - 1, size(facts) / 20 + 1) WHERE EXISTS {
    WITH startNode(facts[i]) AS head, endNode(facts[i]) AS tail
    MATCH path = shortestPath((tail)-[*..8]->(head))
    WHERE all(step IN relationships(path) WHERE type(step) = relation)
      AND none(node IN nodes(path) WHERE node IN hubs)
  })
  RETURN collect(relation) AS acyclic
}
UNWIND candidates AS proposal
// DISTINCT drops the candidates, which Neo4j would count against its memory for each sorted row.
WITH DISTINCT proposal, acyclic, hubs
WITH startNode(proposal) AS head, proposal.relation AS relation, endNode(proposal) AS tail,
     proposal.score AS score, proposal.model AS model, acyclic, hubs
ORDER BY score DESC
WHERE relation IN acyclic
MATCH path = shortestPath((tail)-[*..8]->(head))
WHERE all(step IN relationships(path) WHERE type(step) = relation)
  AND none(node IN nodes(path) WHERE node IN hubs)
RETURN head, relation, tail, score, model, length(path) + 1 AS cycle_length LIMIT 100
