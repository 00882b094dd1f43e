// Open proposals, in stored order: sorting them here would be slow, and so would reading them after.
// $model, $relations, $heads, $min_score, $max_score: filters, or null. Heads are element ids.
// $most: the search stops at so many.
MATCH (head)-[proposal:DISCOVERED_FACT]->()
WHERE ($model IS NULL OR proposal.model = $model)
  AND ($relations IS NULL OR proposal.relation IN $relations)
  AND ($heads IS NULL OR elementId(head) IN $heads)
  AND ($min_score IS NULL OR proposal.score >= $min_score)
  AND ($max_score IS NULL OR proposal.score <= $max_score)
WITH proposal LIMIT $most
RETURN collect(elementId(proposal)) AS edges
