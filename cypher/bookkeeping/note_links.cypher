// $links: relations that a recipe names as links between entities of one kind.
MATCH (meta:KbgraphMeta)
WITH meta, coalesce(meta.links, []) AS noted
SET meta.links = noted + [link IN $links WHERE NOT link IN noted]
