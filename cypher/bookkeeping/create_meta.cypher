// $format: the version of the graph model that this kbgraph writes.
MERGE (meta:KbgraphMeta {id: 'kbgraph'})
ON CREATE SET meta.format = $format
