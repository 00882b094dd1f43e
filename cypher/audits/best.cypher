// The best open proposals of each model.
MATCH ()-[proposal:DISCOVERED_FACT]->()
WITH DISTINCT proposal.model AS model
CALL (model) {
  MATCH ()-[proposal:DISCOVERED_FACT]->()
  WHERE proposal.model = model OR (proposal.model IS NULL AND model IS NULL)
  RETURN proposal ORDER BY proposal.score DESC LIMIT 50
}
RETURN startNode(proposal) AS head, proposal.relation AS relation, endNode(proposal) AS tail,
       proposal.score AS score, model, proposal.because AS because
ORDER BY model, score DESC LIMIT 500
