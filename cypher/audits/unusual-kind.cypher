// Proposals whose head or tail is of an unusual kind for the relation.
// An entity's kind is its roles: the relations that it is a head of, and those it is a tail of.
// It is unusual if it has none of the roles that a third of the relation's heads, or tails, have.
// Those are sampled from at most 50,000 entities, to bound the memory.
CALL () { MATCH (entity) RETURN collect(entity) AS entities }
UNWIND range(0, size(entities) - 1) AS at
WITH entities[at] AS entity, at % (size(entities) / 50000 + 1) = 0 AS sampled
WITH entity, sampled, {
  head: COLLECT { MATCH (entity)-[fact:!DISCOVERED_FACT&!REJECTED_FACT]->()
                  RETURN DISTINCT type(fact) AS role ORDER BY role },
  tail: COLLECT { MATCH (entity)<-[fact:!DISCOVERED_FACT&!REJECTED_FACT]-()
                  RETURN DISTINCT type(fact) AS role ORDER BY role }
} AS kind
CALL (entity, sampled, kind) {
  UNWIND [side IN ['head', 'tail'] WHERE sampled] AS side
  UNWIND kind[side] AS relation
  RETURN side, relation, kind AS example, null AS suspect, null AS proposal
  UNION ALL
  MATCH (entity)-[proposal:DISCOVERED_FACT]-()
  WITH proposal, proposal.relation AS relation, CASE startNode(proposal) WHEN entity THEN 'head' ELSE 'tail' END AS side
  WHERE NOT relation IN kind[side]
  RETURN side, relation, null AS example, kind AS suspect, proposal
}
// Suspects of one kind are judged together.
WITH side, relation, suspect, collect(example) AS examples, collect(proposal) AS proposals
WITH side, relation, head(collect(CASE WHEN suspect IS NULL THEN examples END)) AS examples,
     collect(CASE WHEN suspect IS NOT NULL THEN {kind: suspect, proposals: proposals} END) AS suspects
WHERE size(examples) > 0 AND size(suspects) > 0
WITH side, relation, suspects, [i IN range(0, size(examples) - 1, size(examples) / 12 + 1) | examples[i]] AS sample
UNWIND suspects AS suspect
WITH side, relation, suspect.proposals AS proposals
WHERE none(end IN ['head', 'tail'] WHERE any(role IN suspect.kind[end] WHERE
  3 * size([example IN sample WHERE role IN example[end]]) >= size(sample)))
UNWIND proposals AS proposal
// Grouping drops the lists above, which Neo4j would count against its memory once for each sorted row.
WITH proposal, min(side) AS unusual
RETURN startNode(proposal) AS head, proposal.relation AS relation, endNode(proposal) AS tail,
       proposal.score AS score, proposal.model AS model, unusual
ORDER BY score DESC LIMIT 100
