// Some edges, each with kbgraph's own properties and no others.
// $edges: element ids. $details: those properties, which on a known fact begin with kbgraph_.
UNWIND $edges AS element
MATCH (head)-[edge WHERE elementId(edge) = element]->(tail)
WITH element, head, edge, tail, edge:DISCOVERED_FACT|REJECTED_FACT AS own
RETURN collect([element, elementId(head), CASE WHEN own THEN edge.relation ELSE type(edge) END, elementId(tail), type(edge)]
               + [key IN $details | edge[CASE WHEN own THEN key ELSE 'kbgraph_' + key END]]) AS rows
