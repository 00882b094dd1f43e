// The ids and names of those of some nodes that are entities.
// $elements: element ids. $labels, $keys, $prefixes, $names: the mapping.
UNWIND $elements AS element
MATCH (entity WHERE elementId(entity) = element)
WITH element, entity, head([label IN $labels WHERE label IN labels(entity)]) AS label
WITH element, entity, label, $prefixes[label] + toStringOrNull(entity[$keys[label]]) AS id
WHERE id IS NOT NULL
RETURN collect(element) AS elements, collect(id) AS ids,
       collect(coalesce(toStringOrNull(entity[$names[label]]), id)) AS names
