"""Other libraries' graphs. Each file is imported only when it is used."""
