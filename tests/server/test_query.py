import json

import pytest


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "CALL db.createLabel('Sneaky')",
        "CREATE USER sneaky SET PASSWORD 'long-enough'",
        "DROP CONSTRAINT kbgraph_entity",
    ],
)
def test_a_query_cannot_write(graph, cli, facts, query):
    graph.load(facts("a r b"))
    cli("query", query, fails="only reads")
    assert graph.status().facts == 1


def test_values_keep_their_types(graph, cli, facts):
    graph.load(facts("007 r b"))
    assert json.loads(cli("query", "UNWIND [1, null] AS n RETURN n", "--json")) == [
        {"n": 1},
        {"n": None},
    ]
    [row] = json.loads(cli("query", "MATCH p = ()-->() RETURN p", "--json"))
    assert row["p"] == [{"id": "007", "name": "007"}, {"type": "r"}, {"id": "b", "name": "b"}]
    assert graph.query("RETURN $n + 1 AS n", n=1)["n"].tolist() == [2]


def test_text_cannot_steer_the_terminal(graph, cli):
    assert r"[bold]x\x1b[2J" in cli("query", r"RETURN '[bold]x\u001b[2J' AS text")


def test_a_syntax_error_is_short(graph, cli):
    cli("query", "MATCH (n RETURN n", fails="Invalid input 'RETURN'")
