// Those of some entities that head very many edges. Neo4j keeps a hub's count, so it is not scanned.
// $heads: entity ids. $most: the most edges of an entity that is no hub.
UNWIND $heads AS id
MATCH (head:Entity {id: id})
WHERE COUNT { (head)-->() } > $most
RETURN collect(id) AS hubs
