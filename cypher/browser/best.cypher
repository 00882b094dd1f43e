// The best open proposals.
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
RETURN head, proposal, tail
ORDER BY proposal.score DESC LIMIT 10
