// Some edges, as columns, with kbgraph's own properties and no others.
// $edges: element ids. $details: those properties, which on a known fact begin with kbgraph_.
UNWIND $edges AS element
MATCH ()-[edge WHERE elementId(edge) = element]->()
WITH collect(edge) AS edges
RETURN [edge IN edges | elementId(edge)] AS edge, [edge IN edges | type(edge)] AS type,
       [edge IN edges | elementId(startNode(edge))] AS head,
       [edge IN edges | CASE WHEN edge:DISCOVERED_FACT|REJECTED_FACT THEN edge.relation ELSE type(edge) END] AS relation,
       [edge IN edges | elementId(endNode(edge))] AS tail,
       [key IN $details | [edge IN edges |
         edge[CASE WHEN edge:DISCOVERED_FACT|REJECTED_FACT THEN key ELSE 'kbgraph_' + key END]]] AS details
