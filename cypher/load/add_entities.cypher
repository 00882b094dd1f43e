// Creates entities. One that exists keeps the values that it has.
// $entities: maps of properties, each with an id.
UNWIND $entities AS given
MERGE (entity:Entity {id: given.id})
WITH entity, given, properties(entity) AS stored
SET entity += given
SET entity += stored
