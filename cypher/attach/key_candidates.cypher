// For each label, the properties that could be its key: every node has its own text or integer.
// The values are only counted, and never leave the server.
MATCH (node:!KbgraphMeta&!KbgraphRun)
UNWIND labels(node) AS label
WITH label, collect(node) AS nodes
CALL (nodes) {
  UNWIND nodes AS node
  UNWIND [key IN keys(node) WHERE (node[key] IS :: STRING | INTEGER)] AS property
  WITH property, count(DISTINCT toString(node[property])) AS values
  WHERE values = size(nodes)
  RETURN collect(property) AS candidates
}
RETURN label, candidates
