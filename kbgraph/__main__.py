from kbgraph.cli import main

main(prog_name="kbgraph")
