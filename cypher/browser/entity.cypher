// The proposals and facts of the head.
MATCH (entity WHERE any(key IN keys(entity) WHERE toStringOrNull(entity[key]) = $head))-[edge]-(other)
RETURN entity, edge, other
ORDER BY edge:DISCOVERED_FACT DESC, edge.score DESC LIMIT 10
