// Each relationship type, with how many of its edges join two entities and how many do not.
// $keys: the mapping.
MATCH (head)-[edge:!DISCOVERED_FACT&!REJECTED_FACT]->(tail)
WITH type(edge) AS relation,
     all(node IN [head, tail] WHERE any(label IN labels(node) WHERE node[$keys[label]] IS NOT NULL)) AS used
RETURN relation, count(CASE WHEN used THEN 1 END) AS used, count(CASE WHEN NOT used THEN 1 END) AS skipped
ORDER BY relation
