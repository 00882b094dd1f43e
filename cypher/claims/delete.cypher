// $edges: element ids, read in this same transaction.
UNWIND $edges AS element
MATCH ()-[edge WHERE elementId(edge) = element]->()
DELETE edge
