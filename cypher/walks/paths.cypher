// A breadth-first search of three hops from many sources at once. It gives each entity reached, the
// types of the paths that lead there, and the chance that a random walk of that type ends there.
//
// $sources: element ids, which the result gives by position.
// $forward, $backward: the step of each relation that may be walked, a number from 1 to $base - 1.
//   A path type is its steps as the digits of a number in that base.
// $last: null, or the step that a path must end with and may not continue after.
// $hidden: element ids of edges to treat as absent. $labels: those of entities.
// $breadth: a walk stops where the product of the degrees along it would pass this.
//
// Each hop gathers the walks that stand at a node, so that the node is read once for all of them.
// Step 0 stands for staying, and carries the shorter walks along. No walk returns to its source.
UNWIND range(0, size($sources) - 1) AS position
MATCH (node WHERE elementId(node) = $sources[position])
WITH node, [{position: position, source: node, path: 0, chance: 1.0, breadth: 1}] AS walks

CALL (node) {
  MATCH (node)-[edge]-(next)
  UNWIND [CASE WHEN startNode(edge) = node THEN $forward[type(edge)] END,
          CASE WHEN endNode(edge) = node THEN $backward[type(edge)] END] AS step
  WITH step, edge, next WHERE step IS NOT NULL AND NOT elementId(edge) IN $hidden
    AND any(label IN labels(next) WHERE label IN $labels)
  WITH DISTINCT step, next LIMIT $breadth + 1
  WITH step, collect(next) AS ends
  RETURN collect({step: step, ends: ends}) AS moves, sum(size(ends)) AS degree
}
UNWIND [walk IN walks WHERE degree <= $breadth] AS walk
UNWIND moves AS move
UNWIND [next IN move.ends WHERE next <> walk.source] AS next
WITH next AS node, collect({position: walk.position, source: walk.source, path: move.step,
                            chance: 1.0 / size(move.ends), breadth: degree}) AS walks

CALL (node) {
  MATCH (node)-[edge]-(next)
  UNWIND [CASE WHEN startNode(edge) = node THEN $forward[type(edge)] END,
          CASE WHEN endNode(edge) = node THEN $backward[type(edge)] END] AS step
  WITH step, edge, next WHERE step IS NOT NULL AND NOT elementId(edge) IN $hidden
    AND any(label IN labels(next) WHERE label IN $labels)
  WITH DISTINCT step, next LIMIT $breadth + 1
  WITH step, collect(next) AS ends
  RETURN collect({step: step, ends: ends}) AS moves, sum(size(ends)) AS degree
}
UNWIND walks AS walk
UNWIND [{step: 0, ends: [node]}] + CASE
  WHEN walk.breadth * degree <= $breadth AND walk.path <> coalesce($last, -1) THEN moves ELSE [] END AS move
UNWIND [next IN move.ends WHERE next <> walk.source] AS next
WITH next, walk.position AS position, walk.source AS source, walk.path * $base + move.step AS path,
     sum(walk.chance / size(move.ends)) AS chance, min(walk.breadth * degree) AS breadth
WITH next AS node, collect({position: position, source: source, path: path, chance: chance, breadth: breadth}) AS walks

CALL (node) {
  MATCH (node)-[edge]-(next)
  UNWIND [CASE WHEN startNode(edge) = node THEN $forward[type(edge)] END,
          CASE WHEN endNode(edge) = node THEN $backward[type(edge)] END] AS step
  WITH step, edge, next WHERE step IS NOT NULL AND NOT elementId(edge) IN $hidden
    AND any(label IN labels(next) WHERE label IN $labels)
  WITH DISTINCT step, next LIMIT $breadth + 1
  WITH step, collect(next) AS ends
  RETURN collect({step: step, ends: ends}) AS moves, sum(size(ends)) AS degree
}
UNWIND walks AS walk
UNWIND [{step: 0, ends: [node]}] + CASE
  WHEN walk.breadth * degree <= $breadth AND NOT walk.path % $base IN [0, coalesce($last, 0)] THEN moves ELSE [] END AS move
WITH walk, move, walk.path * $base + move.step AS path
WHERE $last IS NULL OR $last IN [move.step, walk.path % $base, walk.path / $base]
UNWIND [next IN move.ends WHERE next <> walk.source] AS next
WITH next, walk.position AS position, path, sum(walk.chance / size(move.ends)) AS chance
RETURN elementId(next) AS target, collect(position) AS sources, collect(path) AS paths, collect(chance) AS chances
