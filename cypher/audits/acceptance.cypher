// The share of verdicts that accepted, by model and score band.
MATCH ()-[edge:!DISCOVERED_FACT]->()
WHERE edge.kbgraph_score IS NOT NULL OR (edge:REJECTED_FACT AND edge.score IS NOT NULL)
WITH NOT edge:REJECTED_FACT AS accepted, coalesce(edge.kbgraph_model, edge.model) AS model,
     coalesce(edge.kbgraph_score, edge.score) AS score
WITH model, ['0.0-0.2', '0.2-0.4', '0.4-0.6', '0.6-0.8', '0.8-1.0', '0.8-1.0'][toInteger(5 * score)] AS band,
     count(CASE WHEN accepted THEN 1 END) AS accepted, count(*) AS verdicts
RETURN model, band, accepted, verdicts - accepted AS rejected, toFloat(accepted) / verdicts AS share
ORDER BY model, band DESC LIMIT 1000
