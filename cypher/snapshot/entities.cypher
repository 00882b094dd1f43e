// Every entity, as three lists: one row of lists reads far faster than a row an entity.
// $keys: the key property of each label. $name: the property that holds a name.
UNWIND keys($keys) AS label
MATCH (entity WHERE label IN labels(entity))
WITH entity, toString(entity[$keys[label]]) AS id
WHERE id IS NOT NULL
RETURN collect(elementId(entity)) AS elements, collect(id) AS ids,
       collect(coalesce(toStringOrNull(entity[$name]), id)) AS names
