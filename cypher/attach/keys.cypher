// How the nodes of each key label stand with their key.
// $labels, $keys: the mapping.
MATCH (node)
WITH node, head([label IN $labels WHERE label IN labels(node)]) AS label
WHERE label IS NOT NULL
WITH label, node[$keys[label]] AS key
RETURN label, count(key) AS keyed, count(*) - count(key) AS missing,
       count(CASE WHEN NOT key IS :: STRING | INTEGER THEN 1 END) AS mistyped
