// The literals of some entities, one row a property.
// $sources: element ids, which the result gives by position.
// $keys, $name: the properties that identify an entity, and so are no literals.
UNWIND range(0, size($sources) - 1) AS position
MATCH (entity WHERE elementId(entity) = $sources[position])
UNWIND [key IN keys(entity) WHERE key <> $name AND none(label IN labels(entity) WHERE key = coalesce($keys[label], ''))] AS property
UNWIND entity[property] AS value
WITH position, property, CASE WHEN value IS :: INTEGER | FLOAT THEN value ELSE toStringOrNull(value) END AS value
WHERE value IS NOT NULL
RETURN property, collect(position) AS entities, collect(value) AS values
