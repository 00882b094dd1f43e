// The relationship types that some edge has now.
CALL db.relationshipTypes() YIELD relationshipType
RETURN collect(relationshipType) AS types
