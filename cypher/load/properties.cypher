// The properties of some entities, as two lists, which read far faster than a row an entity.
// $ids: entity ids.
UNWIND $ids AS id
MATCH (entity:Entity {id: id})
RETURN collect(id) AS ids, collect(properties(entity)) AS properties
