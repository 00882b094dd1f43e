// Fetches paths that are given hop by hop. One that is not in the graph, whole, gives no row.
// $paths: for each, a list of hops: the element ids of an edge's head and tail, and its relation.
UNWIND range(0, size($paths) - 1) AS position
UNWIND $paths[position] AS hop
MATCH (head WHERE elementId(head) = hop.head), (tail WHERE elementId(tail) = hop.tail)
WHERE EXISTS { (head)-[edge WHERE type(edge) = hop.relation]->(tail) }
WITH position, count(*) AS hops
WHERE hops = size($paths[position])
RETURN position
