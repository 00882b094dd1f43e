// The size of an attached graph, where parallel edges count once and other nodes not at all.
// $keys, $excluded: the mapping.
MATCH (entity WHERE any(label IN labels(entity) WHERE entity[$keys[label]] IS NOT NULL))
WITH collect(entity) AS entities
CALL (entities) {
  UNWIND entities AS head
  MATCH (head)-[edge:!DISCOVERED_FACT&!REJECTED_FACT WHERE NOT type(edge) IN $excluded]->(tail)
  WITH tail, type(edge) AS relation, count(DISTINCT head) AS heads
  WHERE any(label IN labels(tail) WHERE tail[$keys[label]] IS NOT NULL)
  RETURN count(DISTINCT relation) AS relations, sum(heads) AS facts
}
RETURN size(entities) AS entities, relations, facts
