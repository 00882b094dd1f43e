// Each label with its number of nodes and the names of their properties. No value is read.
MATCH (node:!KbgraphMeta&!KbgraphRun)
UNWIND labels(node) AS label
UNWIND [null] + keys(node) AS property
RETURN label, sum(CASE WHEN property IS NULL THEN 1 ELSE 0 END) AS nodes, collect(DISTINCT property) AS properties
ORDER BY nodes DESC, label
