// The literals of some entities, one row a property.
// $sources: element ids, which the result gives by position.
// $labels, $keys, $names, $literals: the mapping. With no $literals, all but the key and the name.
UNWIND range(0, size($sources) - 1) AS position
MATCH (entity WHERE elementId(entity) = $sources[position])
WITH position, entity, head([label IN $labels WHERE label IN labels(entity)]) AS label
UNWIND coalesce($literals[label], [key IN keys(entity) WHERE NOT key IN [$keys[label], $names[label]]]) AS property
UNWIND entity[property] AS value
WITH position, property, CASE WHEN value IS :: INTEGER | FLOAT THEN value ELSE toStringOrNull(value) END AS value
WHERE value IS NOT NULL
RETURN property, collect(position) AS entities, collect(value) AS values
