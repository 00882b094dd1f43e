from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from kbgraph import BadInput, KnowledgeGraph, ServerError, home
from kbgraph.store import facts as store
from kbgraph.triples import COLUMNS


def stored(graph):
    rows = graph.query("MATCH (h:Entity)-[r]->(t) RETURN h.id, type(r), t.id")
    return sorted(map(tuple, rows.to_numpy()))


def test_loading_twice_changes_nothing(graph, cli, tmp_path):
    file = tmp_path / "facts.tsv"
    file.write_text("a\tknows\tb\nb\tknows\ta\na\tknows\tb\na\tlikes\ta\n")
    assert cli("load", file).splitlines() == [
        "4 rows read, 3 facts added, 1 duplicates.",
        "The graph has 2 entities and 2 relations.",
    ]
    assert "0 facts added, 4 duplicates" in cli("load", file)
    assert stored(graph) == [("a", "knows", "b"), ("a", "likes", "a"), ("b", "knows", "a")]


def test_ids_and_relations_stay_text(graph):
    odd = ["007", "7", "nan", "NA", "null", "1e5", "a`b", r"\u0060", "é 漢", "x']->() DELETE x //"]
    rows = list(zip(odd, odd, reversed(odd), strict=True))
    graph.load(pd.DataFrame(rows, columns=COLUMNS))
    assert stored(graph) == sorted(rows)
    assert sorted(map(tuple, graph.workspace.snapshot().frame().to_numpy())) == sorted(rows)


def test_batches_may_cut_through_a_hub(graph, facts, monkeypatch):
    monkeypatch.setattr(store, "FACTS_A_BATCH", 7)
    lines = [f"hub r t{i}" for i in range(30)] + [f"t{i} s hub" for i in range(9)]
    assert graph.load(facts(*lines[::2])).added == 20
    assert graph.load(facts(*lines)).added == 19
    assert stored(graph) == sorted(tuple(line.split()) for line in lines)


def test_loads_at_once_lose_and_repeat_nothing(graph, small_world, monkeypatch):
    monkeypatch.setattr(store, "FACTS_A_BATCH", 300)
    frame = small_world.facts.frame()

    def load(part):
        with KnowledgeGraph("tests") as own:
            return own.load(part).added

    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(load, [frame, frame[::2], frame[::-3]])) == len(frame)
    assert stored(graph) == sorted(map(tuple, frame.to_numpy()))
    assert graph.status().entities == len(small_world.facts.entities)


def test_names_and_every_value_of_a_literal_are_kept(graph, facts):
    def literals(*rows):
        return pd.DataFrame(rows, columns=["id", "property", "value"])

    names = pd.DataFrame({"id": ["a", "stranger"], "name": ["Ada", "Nobody"]})
    graph.load(
        facts("a r b"), names=names, literals=literals(("a", "born", 1815), ("a", "alias", "A"))
    )
    for _ in range(2):
        graph.load(literals=literals(("a", "alias", "Countess"), ("a", "born", 1815)))
    assert graph.query("MATCH (e:Entity) RETURN properties(e) AS p ORDER BY e.id")[
        "p"
    ].tolist() == [
        {"id": "a", "name": "Ada", "born": 1815, "alias": ["A", "Countess"]},
        {"id": "b", "name": "b"},
    ]


def test_loading_a_fact_closes_its_proposal_only(graph, facts, write):
    graph.load(facts("a r b", "b s c"))
    write(
        "MATCH (a {id: 'a'}), (c {id: 'c'}) UNWIND ['r', 's'] AS relation"
        " CREATE (a)-[:DISCOVERED_FACT {relation: relation}]->(c)"
    )
    graph.load(facts("a r c"))
    assert graph.query("MATCH ()-[p:DISCOVERED_FACT]->() RETURN p.relation AS r")["r"].tolist() == [
        "s"
    ]


def test_bad_input_writes_nothing(graph, cli, tmp_path):
    file = tmp_path / "facts.tsv"
    cli("load", file, fails="facts.tsv")
    file.write_text("a\tr\tb\nc\tr\td\ne\tr\n")
    cli("load", file, fails="line 3")
    assert stored(graph) == []


def test_relations_out_of_use_count_towards_the_limit(graph, facts, write, monkeypatch):
    write("CREATE ()-[:used_once]->() WITH 1 AS one MATCH (n) DETACH DELETE n")
    monkeypatch.setattr(store, "MOST_RELATIONS", 1)
    with pytest.raises(BadInput, match="the limit is 1"):
        graph.load(facts("a never_made b"))
    assert stored(graph) == []


def test_a_dry_run_shows_the_reading_and_starts_no_server(cli, tmp_path):
    file = tmp_path / "facts.txt"
    file.write_bytes("Łódź\tPolska\tw\n".encode("cp1250"))
    options = ["--columns", "head,tail,relation", "--encoding", "cp1250"]
    shown = cli("load", file, *options, "--dry-run", graph="dry")
    assert "relation = column 3" in shown
    assert ["Łódź", "w", "Polska"] in [line.split() for line in shown.splitlines()]
    assert "dry" not in home.graph_names()


def test_reading_options_reach_the_reader(graph, cli, tmp_path):
    (tmp_path / "facts.txt").write_bytes("Łódź\tPolska\tw\n".encode("cp1250"))
    (tmp_path / "values.csv").write_text('id,founded,area\nPolska,01/02/1918,"312,696"\n')
    cli("load", tmp_path / "facts.txt", "--columns", "head,tail,relation", "--encoding", "cp1250")
    cli("load", "--literals", tmp_path / "values.csv", "--dates", "mdy", "--decimal", ",")
    assert stored(graph) == [("Łódź", "w", "Polska")]
    found = graph.query("MATCH (e {id: 'Polska'}) RETURN e.founded, e.area")
    assert found.iloc[0].tolist() == ["1918-01-02", 312.696]


def test_a_constraint_that_was_not_created_is_noticed(graph, facts, write):
    write("DROP CONSTRAINT kbgraph_entity IF EXISTS")
    write("CREATE CONSTRAINT kbgraph_entity FOR (n:Other) REQUIRE n.key IS UNIQUE")
    try:
        with pytest.raises(ServerError, match="could not be made unique"):
            graph.load(facts("a r b"))
    finally:
        write("DROP CONSTRAINT kbgraph_entity")


def test_a_newer_format_is_refused(graph, write):
    write("CREATE (:KbgraphMeta {id: 'kbgraph', format: 99})")
    with pytest.raises(ServerError, match="Upgrade kbgraph"), KnowledgeGraph("tests") as newer:
        newer.status()


def test_a_hub_is_checked_pair_by_pair_with_the_same_result(graph, facts, propose, monkeypatch):
    monkeypatch.setattr(store, "FACTS_A_BATCH", 7)
    graph.load(facts(*(f"hub r t{i}" for i in range(30)), "t0 s t1"))
    propose("hub s t0", "hub s t1", "hub s t2")
    graph.accept(("hub", "s", "t0"))
    assert graph.load(facts("hub r t0", "hub s t0", "hub s t1", "hub r new")).added == 2
    assert graph.proposals()["tail"].tolist() == ["t2"]
    assert graph.undo(("hub", "s", "t0")).kept == 1
