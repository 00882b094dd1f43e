// Those of the best 1,000 proposals whose ends no path of up to three known facts joins.
// Hubs, which have over 10,000 facts, join almost anything. Their proposals and paths are passed over.
CALL () {
  MATCH (hub WHERE COUNT { (hub)--() } > 10000)
  WHERE COUNT { (hub)-[:!DISCOVERED_FACT]-() } > 10000
  RETURN collect(hub) AS hubs
}
OPTIONAL MATCH (meta:KbgraphMeta)
WITH hubs, ['DISCOVERED_FACT', 'REJECTED_FACT'] + coalesce(meta.excluded, []) AS no_facts
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail WHERE tail <> head)
WHERE NOT head IN hubs AND NOT tail IN hubs
WITH head, proposal, tail, no_facts, hubs
ORDER BY proposal.score DESC LIMIT 1000
WHERE NOT EXISTS {
  MATCH path = shortestPath((head)-[*..3]-(tail))
  WHERE none(step IN relationships(path) WHERE type(step) IN no_facts)
    AND none(node IN nodes(path) WHERE node IN hubs)
}
RETURN head, proposal.relation AS relation, tail, proposal.score AS score, proposal.model AS model
LIMIT 100
