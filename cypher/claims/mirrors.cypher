// For some relations, the relation that most often leads back from the tail to the head.
// $relations: names. $sample: how many facts of each to look at, spread evenly.
// $excluded: types that are no facts.
MATCH ()-[fact WHERE type(fact) IN $relations]->()
WITH type(fact) AS relation, collect(fact) AS facts
WITH relation, [i IN range(0, size(facts) - 1, size(facts) / $sample + 1) | facts[i]] AS sample
UNWIND sample AS fact
WITH relation, size(sample) AS sampled, fact, startNode(fact) AS head, endNode(fact) AS tail
MATCH (tail)-[back:!DISCOVERED_FACT&!REJECTED_FACT WHERE NOT type(back) IN $excluded]->(head)
WHERE head <> tail
RETURN relation, type(back) AS mirror, count(DISTINCT fact) AS mirrored, sampled
ORDER BY mirrored DESC, mirror <> relation, mirror
