// $entities: maps of an entity's id and the properties to set on it.
UNWIND $entities AS given
MATCH (entity:Entity {id: given.id})
SET entity += given.properties
RETURN count(*) AS found
