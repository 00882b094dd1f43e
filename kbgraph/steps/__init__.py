"""The work behind each method of `KnowledgeGraph`, one step of the pipeline a file."""
