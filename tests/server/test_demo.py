import re

from kbgraph import KnowledgeGraph


def test_the_demo_finds_hidden_facts(cli):
    graph = KnowledgeGraph("demo")
    try:
        shown = cli("demo", graph=None)
        assert int(re.search(r"hidden facts came back \((\d+)%\)", shown)[1]) > 40
        assert "Try next" in shown
        assert graph.status().proposals > 0
    finally:
        graph.stop()
