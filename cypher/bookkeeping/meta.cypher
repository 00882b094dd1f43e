// What kbgraph has noted about this database. No row means that it has never written here.
MATCH (meta:KbgraphMeta)
RETURN meta.format AS format, coalesce(meta.links, []) AS links, meta.literals IS NOT NULL AS attached
