// Deletes kbgraph's own nodes.
MATCH (node:KbgraphRun|KbgraphMeta)
DETACH DELETE node
