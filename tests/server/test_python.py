from datetime import date

import neo4j
import networkx as nx
import py2neo
import pytest

from kbgraph import BadInput, KnowledgeGraph


def test_networkx_in_and_out(graph, propose, lines):
    given = nx.MultiDiGraph()
    given.add_node(7, name="Ada", born=date(1815, 12, 10), alias=["A", "B"], height=1.6)
    given.add_edges_from([(7, "b", {"relation": "knows"}), (7, "b", {"type": "likes"})])
    graph.load(given)
    [node] = graph.query("MATCH (e {id: '7'}) RETURN properties(e) AS e")["e"]
    assert node == {
        "id": "7",
        "name": "Ada",
        "born": "1815-12-10",
        "alias": ["A", "B"],
        "height": 1.6,
    }
    back = graph.to_networkx()
    assert list(back.edges) == [("7", "b", "knows"), ("7", "b", "likes")]
    assert back.nodes["7"] == {"name": "Ada"}
    assert graph.load(back).added == 0
    propose("b knows 7 0.25")
    assert graph.to_networkx(graph.proposals())["b"]["7"]["knows"]["score"] == 0.25


def test_an_undirected_edge_holds_both_ways_and_needs_a_relation(graph, lines):
    with pytest.raises(BadInput, match="has no relation"):
        graph.load(nx.Graph([("a", "b")]))
    graph.load(nx.Graph([("a", "b", {"relation": "r"})]))
    assert lines(graph.facts()) == ["a r b", "b r a"]


def test_a_given_driver_is_used_and_left_open(graph, facts):
    address = graph.address
    with neo4j.GraphDatabase.driver(address.uri, auth=("neo4j", address.password)) as driver:
        with KnowledgeGraph(driver, database="neo4j") as borrowed:
            borrowed.load(facts("a r b"), yes=True)
            assert borrowed.status().facts == 1
        assert driver.execute_query("MATCH (e:Entity) RETURN count(e)").records[0][0] == 2


def test_py2neo_in_and_out(graph, facts):
    address = graph.address
    connection = py2neo.Graph(address.uri, auth=("neo4j", address.password))
    with KnowledgeGraph(connection) as theirs:
        theirs.load(facts("a r b", "a s b"), yes=True)
        subgraph = theirs.to_subgraph()
    connection.service.connector.close()
    edges = [
        (e.start_node["id"], type(e).__name__, e.end_node["id"]) for e in subgraph.relationships
    ]
    assert sorted(edges) == [("a", "r", "b"), ("a", "s", "b")]
