// Deletes those of some entities that are left with neither a fact nor a verdict.
// $elements: element ids.
UNWIND $elements AS element
MATCH (entity:Entity WHERE elementId(entity) = element)
WHERE NOT EXISTS { (entity)-[:!DISCOVERED_FACT]-() }
DETACH DELETE entity
RETURN count(*) AS deleted
