// Deletes the open proposals that have become known facts.
// $heads: entity ids.
UNWIND $heads AS id
MATCH (head:Entity {id: id})-[proposal:DISCOVERED_FACT]->(tail)
WHERE EXISTS { (head)-[fact WHERE type(fact) = proposal.relation]->(tail) }
DELETE proposal
RETURN count(*) AS closed
