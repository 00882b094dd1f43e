"""The whole pipeline on a made-up world."""

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kbgraph import world
from kbgraph.evaluation import splits
from kbgraph.triples import COLUMNS

if TYPE_CHECKING:
    from kbgraph.graph import KnowledgeGraph

log = logging.getLogger(__name__)

PEOPLE = 600


@dataclass(frozen=True)
class Demo:
    hidden: pd.DataFrame
    proposals: pd.DataFrame  # with the column `hidden`, true of those that are a hidden fact


def demo(graph: "KnowledgeGraph") -> Demo:
    made = world.generate(PEOPLE)
    random = np.random.default_rng(0)
    heads = splits.shuffled_heads(made.facts, random)[: PEOPLE // 5]
    mask = splits.findable(made.facts, splits.both_kinds(made.facts, heads, random))
    hidden = made.facts.where(mask).frame()
    log.info(
        "Made a world of %s facts, and hid %s facts of %s entities.",
        *(f"{n:,}" for n in (len(made.facts), len(hidden), hidden["head"].nunique())),
    )
    graph.load(made.facts.where(~mask).frame(), names=made.names, literals=made.literals)
    log.info("Loaded the rest into Neo4j. Training.")
    model = graph.train().name
    proposals = graph.discover(hidden["head"].unique(), model=model)
    found = pd.MultiIndex.from_frame(proposals[COLUMNS]).isin(pd.MultiIndex.from_frame(hidden))
    return Demo(hidden, proposals.assign(hidden=found))
