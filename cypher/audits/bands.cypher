// Open proposals by relation and score band.
MATCH ()-[proposal:DISCOVERED_FACT]->()
WITH proposal.model AS model, proposal.relation AS relation, collect(proposal.score) AS scores
RETURN model, relation, size(scores) AS proposals,
       size([score IN scores WHERE score >= 0.8]) AS `0.8-1.0`,
       size([score IN scores WHERE 0.6 <= score < 0.8]) AS `0.6-0.8`,
       size([score IN scores WHERE 0.4 <= score < 0.6]) AS `0.4-0.6`,
       size([score IN scores WHERE 0.2 <= score < 0.4]) AS `0.2-0.4`,
       size([score IN scores WHERE score < 0.2]) AS `0.0-0.2`
ORDER BY proposals DESC, model, relation LIMIT 10000
