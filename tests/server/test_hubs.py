"""An entity with very many edges, and many proposals that touch it."""

import time

import pandas as pd

from kbgraph.store.database import cypher

EDGES, PROPOSALS = 60_000, 2000


def test_no_step_reads_a_hub_once_for_each_fact_or_proposal(graph, propose):
    ids = [f"e{i}" for i in range(EDGES)]
    strangers = [f"x{i}" for i in range(PROPOSALS)]
    graph.load(pd.DataFrame({"head": "hub", "relation": "has", "tail": ids}))
    graph.load(pd.DataFrame({"head": strangers, "relation": "born", "tail": ids[:PROPOSALS]}))
    for form in ("hub has {}", "{} has hub", "hub born {}"):
        propose(*map(form.format, strangers))

    for name in graph.audits()["audit"]:
        start = time.monotonic()
        graph.audit(name)
        assert time.monotonic() - start < 15, name  # a search of the hub for each takes minutes

    def hits(step):
        return step["dbHits"] + sum(map(hits, step.get("children", [])))

    pairs = [["hub", id_] for id_ in ids[:10]]
    summary = graph.workspace.database.driver.execute_query(
        f"PROFILE {cypher('load/known_facts')}", heads=[], pairs=pairs, database_="neo4j"
    ).summary
    assert hits(summary.profile) < 1000
