// The last trace of kbgraph in an attached graph.
DROP CONSTRAINT kbgraph_meta IF EXISTS
