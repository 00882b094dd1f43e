// Open proposals, each model's best first.
// $model, $relations, $heads, $min_score, $max_score: filters, or null. Heads are element ids.
// $most: the search stops at so many, which need not be the best.
MATCH (head)-[proposal:DISCOVERED_FACT]->()
WHERE ($model IS NULL OR proposal.model = $model)
  AND ($relations IS NULL OR proposal.relation IN $relations)
  AND ($heads IS NULL OR elementId(head) IN $heads)
  AND ($min_score IS NULL OR proposal.score >= $min_score)
  AND ($max_score IS NULL OR proposal.score <= $max_score)
WITH proposal LIMIT $most
WITH proposal ORDER BY proposal.model, proposal.score DESC
RETURN collect(elementId(proposal)) AS edges
