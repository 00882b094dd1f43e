// Entities of a loaded graph, through the index on their ids.
// $ids: entity ids.
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
RETURN collect(id) AS ids, collect(elementId(entity)) AS elements
