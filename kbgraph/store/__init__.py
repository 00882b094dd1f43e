"""Everything that speaks to Neo4j, and the only reader of `cypher/`."""
