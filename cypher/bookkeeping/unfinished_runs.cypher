// Runs that are under way or were cut short, unless the same job has been done since.
MATCH (run:KbgraphRun)
WHERE run.finished_at IS NULL AND NOT EXISTS {
  MATCH (again:KbgraphRun {command: run.command, job: run.job})
  WHERE again.started_at > run.started_at AND again.finished_at IS NOT NULL
}
RETURN run.id AS id, run.command AS command, run.job AS job
ORDER BY run.started_at
