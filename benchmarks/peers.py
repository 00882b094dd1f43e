"""The peers that kbgraph is timed against. PyKEEN comes with the `benchmarks` extra."""

import time
from contextlib import suppress
from typing import Any

import neo4j
import pandas as pd
import torch

WARM_UP = 5  # batches
BATCH = 512


def pykeen_epoch(facts: pd.DataFrame) -> float:
    """Seconds for one epoch of ComplEx against all entities, extrapolated from a tenth of one."""
    from pykeen.models import ComplEx
    from pykeen.training import LCWATrainingLoop, TrainingCallback
    from pykeen.triples import TriplesFactory

    batches = sum(facts.groupby([end, "relation"]).ngroups for end in ("head", "tail")) / BATCH
    sample = int(batches / 10) + 1
    ends: list[float] = []

    class Clock(TrainingCallback):
        def post_batch(self, *_: Any, **__: Any) -> None:
            ends.append(time.perf_counter())
            if len(ends) > WARM_UP + sample:
                raise TimeoutError

    triples = TriplesFactory.from_labeled_triples(facts.to_numpy(str), create_inverse_triples=True)
    model = ComplEx(
        triples_factory=triples,
        embedding_dim=128,
        loss="crossentropy",
        regularizer=None,
        random_seed=0,
    )
    adagrad = torch.optim.Adagrad(model.parameters(), lr=0.1)
    with suppress(TimeoutError):
        loop = LCWATrainingLoop(model=model, triples_factory=triples, optimizer=adagrad)
        loop.train(triples, 1, batch_size=BATCH, use_tqdm=False, callbacks=Clock())
    return (ends[-1] - ends[WARM_UP]) * batches / sample


def merge_by_relation(driver: neo4j.Driver, facts: pd.DataFrame) -> None:
    """The usual way to load triples: a uniqueness constraint, then one query a relation."""
    driver.execute_query("CREATE CONSTRAINT FOR (entity:Entity) REQUIRE entity.id IS UNIQUE")
    for relation, group in facts.groupby("relation"):
        driver.execute_query(
            "UNWIND $pairs AS pair MERGE (head:Entity {id: pair[0]})"
            f" MERGE (tail:Entity {{id: pair[1]}}) MERGE (head)-[:`{relation}`]->(tail)",
            pairs=group[["head", "tail"]].to_numpy().tolist(),
        )
