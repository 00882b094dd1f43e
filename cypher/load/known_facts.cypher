// The facts and proposals of some heads, one row a relationship type.
// $heads: entity ids.
UNWIND $heads AS id
MATCH (:Entity {id: id})-[edge]->(tail:Entity)
RETURN type(edge) AS type, collect(id) AS heads, collect(tail.id) AS tails
