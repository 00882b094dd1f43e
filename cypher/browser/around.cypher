// One entity: its best proposals, and some of its facts.
MATCH (entity WHERE elementId(entity) = $element)-[edge]-(other)
RETURN entity, edge, other
ORDER BY edge:DISCOVERED_FACT DESC, edge.score DESC LIMIT 10
