// Swaps the open proposals of some heads for new ones.
// $elements, $ids: the entities involved. $keys, $prefixes: the mapping.
// $heads: positions in $elements. Head i has the proposals from $bounds[i] up to $bounds[i + 1].
// $relations, $tails, $scores, $reasons: one item a proposal. $asked: the relations to replace, or null for all.
// `rounded` is the score for Browser's captions, which cannot shorten a number.
UNWIND range(0, size($elements) - 1) AS i
// Neo4j reuses the element id of a deleted node, so the key has to match as well.
OPTIONAL MATCH (entity WHERE elementId(entity) = $elements[i]
  AND any(label IN labels(entity) WHERE $prefixes[label] + toStringOrNull(entity[$keys[label]]) = $ids[i]))
WITH collect([entity]) AS entities
UNWIND range(0, size($heads) - 1) AS i
WITH entities[$heads[i]][0] AS head,
     [j IN range($bounds[i], $bounds[i + 1] - 1) | {j: j, tail: entities[$tails[j]][0]}] AS offers
WHERE head IS NOT NULL
CALL (head) {
  MATCH (head)-[old:DISCOVERED_FACT WHERE $asked IS NULL OR old.relation IN $asked]->()
  DELETE old
  RETURN count(*) AS replaced
}
CALL (head, offers) {
  // A fact may have been loaded or judged since the snapshot was read.
  WITH [offer IN offers | offer.tail] AS tails
  WITH [(head)-[edge]->(tail WHERE tail IN tails) |
        [CASE WHEN edge:REJECTED_FACT THEN edge.relation ELSE type(edge) END, tail]] AS settled
  UNWIND offers AS offer
  WITH settled, offer.j AS j, offer.tail AS tail
  WHERE tail IS NOT NULL AND NOT [$relations[j], tail] IN settled
  CREATE (head)-[:DISCOVERED_FACT {relation: $relations[j], score: $scores[j], model: $model, run: $run,
                                   because: $reasons[j], rounded: round($scores[j], 2)}]->(tail)
  RETURN count(*) AS written
}
RETURN sum(written) AS written, sum(replaced) AS replaced
