// Makes kbgraph's writers take turns: the write lock on this node is held until the transaction ends.
MATCH (meta:KbgraphMeta)
SET meta.format = meta.format
RETURN count(*) > 0 AS held
