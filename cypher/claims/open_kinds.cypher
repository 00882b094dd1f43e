// Which models have open proposals of which relations.
MATCH ()-[proposal:DISCOVERED_FACT]->()
RETURN DISTINCT proposal.model AS model, proposal.relation AS relation
