// Every verdict, oldest first, and those of the last command that can be undone.
MATCH ()-[edge:!DISCOVERED_FACT]->()
WHERE edge:REJECTED_FACT OR edge.kbgraph_decided_at IS NOT NULL
WITH edge, coalesce(edge.kbgraph_decided_at, edge.decided_at) AS at
ORDER BY at
WITH collect(edge) AS edges, max(CASE WHEN edge.kbgraph_loaded IS NULL THEN at END) AS last
RETURN [edge IN edges | elementId(edge)] AS edges,
       [edge IN edges WHERE coalesce(edge.kbgraph_decided_at, edge.decided_at) = last | elementId(edge)] AS latest
