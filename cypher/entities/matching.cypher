// The entities that have one of some texts as their id or name.
// $texts: what the user typed. $labels, $keys, $prefixes, $names: the mapping.
MATCH (entity)
WITH entity, head([label IN $labels WHERE label IN labels(entity)]) AS label
WITH entity, $prefixes[label] + toStringOrNull(entity[$keys[label]]) AS id,
     toStringOrNull(entity[$names[label]]) AS name
WHERE id IS NOT NULL AND (id IN $texts OR name IN $texts)
RETURN collect(elementId(entity)) AS elements, collect(id) AS ids, collect(coalesce(name, id)) AS names
