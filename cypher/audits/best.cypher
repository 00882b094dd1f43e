// The best open proposals of each model.
MATCH ()-[proposal:DISCOVERED_FACT]->()
WITH proposal, proposal.model AS model, proposal.score AS score
ORDER BY score DESC
WITH model, collect(proposal)[..50] AS best
UNWIND best AS proposal
RETURN startNode(proposal) AS head, proposal.relation AS relation, endNode(proposal) AS tail,
       proposal.score AS score, model, proposal.because AS because
ORDER BY model, score DESC LIMIT 500
