"""The queries, one a file. Only `kbgraph.store` reads them."""
