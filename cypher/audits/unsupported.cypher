// Those of the best 1,000 proposals whose ends no path of up to three known facts joins.
OPTIONAL MATCH (meta:KbgraphMeta)
WITH ['DISCOVERED_FACT', 'REJECTED_FACT'] + coalesce(meta.excluded, []) AS no_facts
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail WHERE tail <> head)
WITH head, proposal, tail, no_facts
ORDER BY proposal.score DESC LIMIT 1000
WHERE NOT EXISTS {
  MATCH path = shortestPath((head)-[*..3]-(tail))
  WHERE none(step IN relationships(path) WHERE type(step) IN no_facts)
}
RETURN head, proposal.relation AS relation, tail, proposal.score AS score, proposal.model AS model
LIMIT 100
