// One node an id. Its index is what makes a load fast.
CREATE CONSTRAINT kbgraph_entity IF NOT EXISTS FOR (entity:Entity) REQUIRE entity.id IS UNIQUE
