"""An entity with very many edges, and many proposals that touch it."""

import pandas as pd

from kbgraph.store.audits import audits
from kbgraph.store.database import cypher

EDGES, PROPOSALS = 60_000, 2000


def test_no_step_reads_a_hub_once_for_each_fact_or_proposal(graph, propose):
    ids = [f"e{i}" for i in range(EDGES)]
    strangers = [f"x{i}" for i in range(PROPOSALS)]
    graph.load(pd.DataFrame({"head": "hub", "relation": "has", "tail": ids}))
    graph.load(pd.DataFrame({"head": strangers, "relation": "born", "tail": ids[:PROPOSALS]}))
    for form in ("hub has {}", "{} has hub", "hub born {}"):
        propose(*map(form.format, strangers))

    def profile(query, **parameters):
        driver = graph.workspace.database.driver
        return driver.execute_query(
            f"PROFILE {query}", parameters, database_="neo4j"
        ).summary.profile

    def hits(step):
        return step.get("dbHits", 0) + sum(map(hits, step.get("children", [])))

    plans = {audit.name: profile(audit.cypher) for audit in audits()}
    for name, plan in plans.items():
        assert hits(plan) < 50 * EDGES, name
    assert plans["best"]["args"]["GlobalMemory"] < 100 * PROPOSALS  # it holds only the best

    pairs = [["hub", id_] for id_ in ids[:10]]
    assert hits(profile(cypher("load/known_facts"), heads=[], pairs=pairs)) < 1000
