// Creates proposals, rejections and accepted facts.
// $edges: maps of a head and a tail, which are element ids, a type and properties.
UNWIND $edges AS given
MATCH (head WHERE elementId(head) = given.head), (tail WHERE elementId(tail) = given.tail)
CREATE (head)-[edge:$(given.type)]->(tail)
SET edge = given.properties
WITH type(edge) = given.type AS right
WHERE right
RETURN count(*) AS created
