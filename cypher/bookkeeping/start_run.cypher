// $id: the new run. $details: its command, and whatever else describes it.
CREATE (run:KbgraphRun {id: $id, started_at: datetime()})
SET run += $details
