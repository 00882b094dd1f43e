"""The peers that kbgraph is timed against. PyKEEN and py2neo come with the `benchmarks` extra."""

import os
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import torch
from harness import timed

from kbgraph import KnowledgeGraph
from kbgraph.server import jars, settings

WARM_UP = 5  # batches
BATCH = 512
SCORED_HEADS = 10
CONSTRAINT = "CREATE CONSTRAINT FOR (entity:Entity) REQUIRE entity.id IS UNIQUE"


def pykeen_complex(facts: pd.DataFrame, **options: Any) -> tuple[Any, Any]:
    """A model of the size of ours, and its facts."""
    from pykeen.models import ComplEx
    from pykeen.triples import TriplesFactory

    triples = TriplesFactory.from_labeled_triples(facts.to_numpy(str), create_inverse_triples=True)
    usual = {"embedding_dim": 128, "loss": "crossentropy", "regularizer": None, "random_seed": 0}
    return ComplEx(triples_factory=triples, **usual | options), triples


def pykeen_train(
    model: Any, triples: Any, epochs: int, batch: int, loaders: int = 0, **hooks: Callable
) -> None:
    """Against all entities, until a hook raises TimeoutError. `loaders` processes make batches."""
    from pykeen.training import LCWATrainingLoop, TrainingCallback

    callback = type("Hooks", (TrainingCallback,), {n: staticmethod(h) for n, h in hooks.items()})
    adagrad = torch.optim.Adagrad(model.parameters(), lr=0.1)
    with suppress(TimeoutError):
        loop = LCWATrainingLoop(model=model, triples_factory=triples, optimizer=adagrad)
        options = {"batch_size": batch, "num_workers": loaders, "use_tqdm": False}
        loop.train(triples, epochs, callbacks=callback(), **options)


def pykeen_epoch(facts: pd.DataFrame) -> float:
    """Seconds for one epoch, extrapolated from a tenth of one."""
    batches = sum(facts.groupby([end, "relation"]).ngroups for end in ("head", "tail")) / BATCH
    sample = int(batches / 10) + 1
    ends: list[float] = []

    def clock(*_: Any, **__: Any) -> None:
        ends.append(time.perf_counter())
        if len(ends) > WARM_UP + sample:
            raise TimeoutError

    pykeen_train(*pykeen_complex(facts), 1, BATCH, post_batch=clock)
    return (ends[-1] - ends[WARM_UP]) * batches / sample


def pykeen_scoring(facts: pd.DataFrame, heads: int) -> float:
    """Seconds for what `predict_all` does, limited to so many heads and extrapolated from a few."""
    from pykeen import predict

    model, triples = pykeen_complex(facts)

    def score(count: int) -> None:
        relations = range(triples.real_num_relations)
        asked = predict.PartiallyRestrictedPredictionDataset(
            heads=list(range(count)), relations=list(relations), target="tail"
        )
        predict.consume_scores(
            model, asked, predict.TopKScoreConsumer(50 * count), batch_size=BATCH
        )

    score(1)
    return timed(lambda: score(SCORED_HEADS))[1] * heads / SCORED_HEADS


def merge_by_relation(graph: KnowledgeGraph, facts: pd.DataFrame) -> float:
    """The usual way to load triples: a uniqueness constraint, then one query a relation."""
    driver = graph.workspace.database.driver
    started = time.perf_counter()
    driver.execute_query(CONSTRAINT)
    for relation, group in facts.groupby("relation"):
        driver.execute_query(
            "UNWIND $pairs AS pair MERGE (head:Entity {id: pair[0]})"
            f" MERGE (tail:Entity {{id: pair[1]}}) MERGE (head)-[:`{relation}`]->(tail)",
            pairs=group[["head", "tail"]].to_numpy().tolist(),
        )
    return time.perf_counter() - started


def py2neo_bulk(graph: KnowledgeGraph, facts: pd.DataFrame) -> float:
    """With its `merge` calls, which like `load` can be repeated."""
    from py2neo import Graph, bulk

    address, key = graph.address, ("Entity", "id")
    theirs = Graph(address.uri, auth=(address.username, address.password))
    started = time.perf_counter()
    theirs.run(CONSTRAINT)
    ids = pd.concat([facts["head"], facts["tail"]]).unique()
    bulk.merge_nodes(theirs.auto(), [[id_] for id_ in ids], key, keys=["id"])
    for relation, group in facts.groupby("relation"):
        pairs = [(head, {}, tail) for head, tail in group[["head", "tail"]].to_numpy()]
        bulk.merge_relationships(theirs.auto(), pairs, relation, key, key)
    return time.perf_counter() - started


def offline_import(graph: KnowledgeGraph, facts: pd.DataFrame) -> float:
    """Neo4j's importer, which needs a stopped and empty database. Its files are written first."""
    server = graph.workspace.server
    graph.stop()
    with TemporaryDirectory() as folder:
        nodes, edges = Path(folder, "nodes.csv"), Path(folder, "edges.csv")
        ids = pd.concat([facts["head"], facts["tail"]]).unique()
        pd.DataFrame({"id:ID": ids, ":LABEL": "Entity"}).to_csv(nodes, index=False)
        facts.set_axis([":START_ID", ":TYPE", ":END_ID"], axis=1).to_csv(edges, index=False)
        command = settings.java_command(
            [jars.fetch(jars.pinned_jars()) / "*"],
            *["org.neo4j.cli.AdminTool", "database", "import", "full", "neo4j"],
            *["--overwrite-destination", f"--nodes={nodes}", f"--relationships={edges}"],
        )
        home = {"NEO4J_HOME": str(server.folder), "NEO4J_CONF": str(server.folder / "conf")}
        return timed(lambda: subprocess.check_output(command, env=os.environ | home, cwd=folder))[1]


LOADERS = {"MERGE": merge_by_relation, "py2neo": py2neo_bulk, "the importer": offline_import}
