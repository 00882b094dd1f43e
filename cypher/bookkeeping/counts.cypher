// The size of the graph. Each pattern is one that Neo4j keeps a counter for, so nothing is scanned.
// $not_facts: the relationship types of proposals and rejections.
CALL () { MATCH (:Entity) RETURN count(*) AS entities }
CALL () { MATCH (:Entity)-[]->() RETURN count(*) AS edges }
CALL () { MATCH (:Entity)-[:DISCOVERED_FACT|REJECTED_FACT]->() RETURN count(*) AS not_facts }
CALL () { MATCH ()-[:DISCOVERED_FACT]->() RETURN count(*) AS proposals }
CALL () { MATCH ()-[:REJECTED_FACT]->() RETURN count(*) AS rejections }
CALL () {
  CALL db.relationshipTypes() YIELD relationshipType
  WHERE NOT relationshipType IN $not_facts
  RETURN count(*) AS relations
}
RETURN entities, relations, edges - not_facts AS facts, proposals, rejections
