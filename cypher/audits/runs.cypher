// What each run wrote, and how many of its proposals are still open.
CALL () {
  MATCH (run:KbgraphRun) RETURN run.id AS id, run, 0 AS open
  UNION ALL
  MATCH ()-[proposal:DISCOVERED_FACT]->() RETURN proposal.run AS id, null AS run, count(*) AS open
}
WITH id, head(collect(run)) AS run, sum(open) AS open
RETURN id, run.command AS command, run.job AS job, run.finished_at IS NOT NULL AS finished,
       coalesce(run.written, run.added, run.changed) AS written, run.replaced AS replaced, open
ORDER BY run.started_at DESC LIMIT 1000
