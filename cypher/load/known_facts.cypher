// The facts and proposals of some heads, one row a relationship type.
// $heads: entity ids. `accepted` has the element id of each accepted fact, and '' for the others.
UNWIND $heads AS id
MATCH (:Entity {id: id})-[edge]->(tail:Entity)
RETURN type(edge) AS type, collect(id) AS heads, collect(tail.id) AS tails,
       collect(CASE WHEN edge.kbgraph_decided_at IS NULL THEN '' ELSE elementId(edge) END) AS accepted
