// $id: the run. $counts: what it did.
MATCH (run:KbgraphRun {id: $id})
SET run += $counts, run.finished_at = datetime()
