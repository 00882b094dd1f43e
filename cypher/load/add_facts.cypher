// Creates facts that are known to be new. One query serves every relation, so it is planned once.
// $entities, $relations: ids and names. $heads, $types, $tails: positions in those, one a fact.
UNWIND $entities AS id
MERGE (entity:Entity {id: id})
ON CREATE SET entity.name = id
WITH collect(entity) AS entities
UNWIND range(0, size($heads) - 1) AS i
WITH entities[$heads[i]] AS head, $relations[$types[i]] AS relation, entities[$tails[i]] AS tail
CREATE (head)-[fact:$(relation)]->(tail)
WITH type(fact) = relation AS right
WHERE right
RETURN count(*) AS added
