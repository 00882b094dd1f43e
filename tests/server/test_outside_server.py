import socket

import pytest

from kbgraph import KnowledgeGraph, NeedsConsent


def test_the_first_write_needs_consent(outside, graph, facts):
    questions = []
    with KnowledgeGraph(ask=questions.append) as refusing, pytest.raises(NeedsConsent):
        refusing.load(facts("a r b"))
    assert outside.uri in questions[0]
    assert "(a)--(b)" in questions[0]
    assert graph.query("MATCH (n) RETURN n").empty
    with KnowledgeGraph() as own:
        assert own.load(facts("a r b"), yes=True).added == 1
        assert own.load(facts("a r c")).added == 1


def test_training_only_reads(outside, graph, write, cli, home):
    write("UNWIND range(1, 30) AS i CREATE (:Entity {id: 'a' + i})-[:r]->(:Entity {id: 'b' + i})")
    cli("train", "--model", "ffd", graph=None)
    assert len(list(home.glob("outside/*/models/ffd.safetensors"))) == 1
    cli("discover", "--no-write", graph=None)
    cli("discover", graph=None, fails="--yes")
    assert graph.query("MATCH (n) RETURN count(n) AS n")["n"][0] == 60


def test_a_wrong_password_is_named_but_not_shown(outside, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    cli("status", graph=None, fails="refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.\n")
    cli("status")  # -g always means a managed graph


def test_a_server_that_is_down(cli, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{silent.getsockname()[1]}")
        cli("status", graph=None, fails="does not answer")


def test_a_bad_address_or_database(outside, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "elsewhere")
    cli("status", graph=None, fails="elsewhere")
    cli("server", "stop", graph=None, fails="does not manage")
    monkeypatch.setenv("NEO4J_URI", "http://127.0.0.1")
    cli("status", graph=None, fails="not a Neo4j address")
