// The facts and proposals that a batch may repeat, one row a relationship type.
// $heads: entity ids, of which all edges are read. $pairs: [head, tail] ids, for heads with too many.
// `accepted` has the element id of each accepted fact, and '' for the others.
CALL () {
  UNWIND $heads AS id
  MATCH (:Entity {id: id})-[edge]->(tail:Entity)
  RETURN id, edge, tail
  UNION ALL
  UNWIND $pairs AS pair
  MATCH (head:Entity {id: pair[0]}), (tail:Entity {id: pair[1]})
  // With both ends found first, Neo4j searches the one with fewer edges.
  CALL (head, tail) { MATCH (head)-[edge]->(tail) RETURN edge }
  RETURN pair[0] AS id, edge, tail
}
RETURN type(edge) AS type, collect(id) AS heads, collect(tail.id) AS tails,
       collect(CASE WHEN edge.kbgraph_decided_at IS NULL THEN '' ELSE elementId(edge) END) AS accepted
