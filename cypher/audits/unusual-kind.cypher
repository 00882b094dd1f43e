// Proposals whose head or tail is of an unusual kind for the relation.
// An entity's kind is its roles: the relations that it is a head of, and those it is a tail of.
// It is unusual if it has none of the roles that a third of the relation's heads, or tails, have.
MATCH (entity)
CALL (entity) { MATCH (entity)-[fact:!DISCOVERED_FACT&!REJECTED_FACT]->() RETURN collect(DISTINCT type(fact)) AS heads }
CALL (entity) { MATCH (entity)<-[fact:!DISCOVERED_FACT&!REJECTED_FACT]-() RETURN collect(DISTINCT type(fact)) AS tails }
WITH entity, {head: heads, tail: tails} AS kind
CALL (entity, kind) {
  UNWIND ['head', 'tail'] AS side
  UNWIND kind[side] AS relation
  RETURN side, relation, kind AS example, null AS suspect
  UNION ALL
  MATCH (entity)-[proposal:DISCOVERED_FACT]-()
  WITH proposal, proposal.relation AS relation, CASE startNode(proposal) WHEN entity THEN 'head' ELSE 'tail' END AS side
  WHERE NOT relation IN kind[side]
  RETURN side, relation, null AS example, {proposal: proposal, kind: kind} AS suspect
}
WITH side, relation, collect(example) AS examples, collect(suspect) AS suspects
WHERE size(examples) > 0 AND size(suspects) > 0
WITH side, relation, suspects, [i IN range(0, size(examples) - 1, size(examples) / 12 + 1) | examples[i]] AS sample
UNWIND suspects AS suspect
WITH side, relation, suspect.proposal AS proposal
WHERE none(end IN ['head', 'tail'] WHERE any(role IN suspect.kind[end] WHERE
  3 * size([example IN sample WHERE role IN example[end]]) >= size(sample)))
// Grouping drops the lists above, which Neo4j would count against its memory once for each sorted row.
WITH proposal, min(side) AS unusual
RETURN startNode(proposal) AS head, proposal.relation AS relation, endNode(proposal) AS tail,
       proposal.score AS score, proposal.model AS model, unusual
ORDER BY score DESC LIMIT 100
