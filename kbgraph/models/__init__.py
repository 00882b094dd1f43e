"""Ways to combine evidence. A new one is a file here and a line in `kinds`."""
