// For many sources at once, the entities that share the rarest attribute values with each.
// $sources: element ids, which the result gives by position. $labels: those of entities.
// $outgoing, $incoming: the relations that count as attributes, by their direction from the source.
// $hidden: element ids of edges to treat as absent.
// $rare: the most holders that a value may have. $most: the most entities to give for a source.
UNWIND range(0, size($sources) - 1) AS position
MATCH (source WHERE elementId(source) = $sources[position])-[edge]-(value)
WHERE NOT elementId(edge) IN $hidden
WITH position, value, type(edge) AS relation, endNode(edge) = value AS outgoing
WHERE relation IN CASE WHEN outgoing THEN $outgoing ELSE $incoming END
  AND any(label IN labels(value) WHERE label IN $labels)
WITH value, relation, outgoing, collect(DISTINCT position) AS positions
CALL (value, relation, outgoing) {
  MATCH (value)-[edge WHERE type(edge) = relation]-(holder)
  WHERE (endNode(edge) = value) = outgoing AND any(label IN labels(holder) WHERE label IN $labels)
    AND NOT elementId(edge) IN $hidden
  WITH DISTINCT holder LIMIT $rare + 1
  RETURN collect(elementId(holder)) AS holders
}
WITH positions, holders, 1000000 / size(holders) AS rarity  // whole numbers add up alike in any order
WHERE size(holders) <= $rare
UNWIND positions AS position
WITH position, collect([holders, rarity]) AS values
CALL (position, values) {
  UNWIND values AS value
  UNWIND value[0] AS holder
  WITH holder, sum(value[1]) AS rarity WHERE holder <> $sources[position]
  ORDER BY rarity DESC, holder LIMIT $most
  RETURN collect(holder) AS sharers
}
RETURN collect(position) AS sources, collect(sharers) AS sharers
