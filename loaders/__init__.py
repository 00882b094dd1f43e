"""The recipes, one TOML file a public source. Only `kbgraph.formats` reads them."""
