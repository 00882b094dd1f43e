// Lets two first commands at once make one KbgraphMeta node between them.
CREATE CONSTRAINT kbgraph_meta IF NOT EXISTS FOR (meta:KbgraphMeta) REQUIRE meta.id IS UNIQUE
