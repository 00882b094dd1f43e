// Proposals that years of birth and death rule out.
// Of a relation's dated facts, 95% may have the head born first, or the tail, or both alive at one
// time. A proposal is listed if it breaks such a habit. A life with no known end lasts 110 years.
OPTIONAL MATCH (meta:KbgraphMeta)
CALL db.propertyKeys() YIELD propertyKey AS key
WITH meta.literals AS allowed, collect(CASE WHEN key =~ '(?i).*(birth|born).*|dob' THEN key END) AS births,
     collect(CASE WHEN key =~ '(?i).*(death|died).*|dod' THEN key END) AS deaths
MATCH (entity WHERE any(key IN births WHERE entity[key] IS NOT NULL))
WITH entity, [keys IN [births, deaths] | head([year IN [text IN [
  key IN keys WHERE allowed IS NULL OR any(label IN labels(entity) WHERE label + '.' + key IN allowed)
  | toStringOrNull(head([] + entity[key]))]
  | toInteger(left(text, 1) + split(substring(text, 1), '-')[0])] WHERE year IS NOT NULL])] AS years
WHERE years[0] IS NOT NULL
WITH entity, {born: years[0], died: coalesce(years[1], years[0] + 110)} AS life
MATCH (entity)-[edge:!REJECTED_FACT]-()
WITH edge, collect(life) AS lives, head(collect(entity)) = startNode(edge) AS head_first
WHERE size(lives) = 2
WITH edge, CASE WHEN head_first THEN lives ELSE reverse(lives) END AS lives
WITH edge, lives[0] AS head, lives[1] AS tail
UNWIND [['the head is born first', head.born < tail.born], ['the tail is born first', tail.born < head.born],
        ['both are alive at one time', head.born <= tail.died + 1 AND tail.born <= head.died + 1]] AS test
WITH CASE WHEN edge:DISCOVERED_FACT THEN edge.relation ELSE type(edge) END AS relation, test[0] AS habit,
     count(CASE WHEN NOT edge:DISCOVERED_FACT THEN 1 END) AS facts,
     count(CASE WHEN NOT edge:DISCOVERED_FACT AND test[1] THEN 1 END) AS keeping,
     collect(CASE WHEN edge:DISCOVERED_FACT AND NOT test[1] THEN [edge, head.born, tail.born] END) AS breaking
WHERE facts >= 5 AND keeping >= 0.95 * facts
UNWIND breaking AS found
WITH relation, found[0] AS proposal, found[1] AS head_born, found[2] AS tail_born, min(habit) AS as_a_rule
RETURN startNode(proposal) AS head, relation, endNode(proposal) AS tail, proposal.score AS score,
       proposal.model AS model, head_born, tail_born, as_a_rule
ORDER BY score DESC LIMIT 100
