// Marks accepted facts that a load has now brought as well, so that no undo removes them.
// $edges: element ids.
UNWIND $edges AS element
MATCH ()-[fact WHERE elementId(fact) = element]->()
SET fact.kbgraph_loaded = true
