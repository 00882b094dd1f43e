// Every relationship type that this database has ever had. Neo4j never frees one.
CALL db.stats.retrieve('TOKENS') YIELD data
RETURN data.relationshipTypes AS types
