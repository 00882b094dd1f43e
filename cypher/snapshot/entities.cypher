// Every entity, as three lists: one row of lists reads far faster than a row an entity.
// $labels, $keys, $prefixes, $names: the mapping.
MATCH (entity)
WITH entity, head([label IN $labels WHERE label IN labels(entity)]) AS label
WITH entity, label, $prefixes[label] + toStringOrNull(entity[$keys[label]]) AS id
WHERE id IS NOT NULL
RETURN collect(elementId(entity)) AS elements, collect(id) AS ids,
       collect(coalesce(toStringOrNull(entity[$names[label]]), id)) AS names
