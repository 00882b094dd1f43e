"""Timing every command on the scratch graph: one column of the table in `speed.py`."""

import json
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Ran, kbgraph, scratch_graph, timed

from kbgraph import KnowledgeGraph, world
from kbgraph.formats import write_table

Column = dict[str, str]

# People, the facts that are kept of theirs, and the edges of one further entity.
WORLDS = {
    "small": (460, 5000, 0),
    "0.5M": (46_300, 500_000, 0),
    "1.3M": (100_000, 1_300_000, 0),
    "5M": (463_000, 5_000_000, 0),
    "hub": (4630, 50_000, 1_000_000),
}
QUERY = "MATCH (entity:Entity) RETURN entity.name LIMIT 10"
# The best proposals, by the edges at their two ends.
BY_DEGREE = """
MATCH (head)-[proposal:DISCOVERED_FACT]->(tail)
WITH head, proposal, tail ORDER BY proposal.score DESC LIMIT 1000
RETURN head.id, proposal.relation, tail.id ORDER BY COUNT { (head)--() } + COUNT { (tail)--() }
"""


def on_world(name: str) -> Column:
    with scratch_graph() as folder, KnowledgeGraph("scratch") as graph:
        write_world(*WORLDS[name], folder)
        head = "hub" if name == "hub" else "person/100"
        few = ("--head", head, "--head", "person/200", "--min-score", 0)
        pipeline = {
            "load": kbgraph("load", folder / "facts.tsv", "--names", folder / "names.tsv"),
            "train": kbgraph("train"),
            "discover": kbgraph("discover", *few * (name == "hub")),  # its spokes are a million
        }
        column = after(pipeline, graph, head, folder)
        if name != "5M":
            column |= long({"train --relation": kbgraph("train", "--relation", "spouse")})
        return column


def write_world(people: int, facts: int, hub: int, folder: Path) -> None:
    made = world.generate(people, seed=7)
    spokes = pd.Series(np.arange(hub)).astype("str").radd("page/")
    parts = [
        made.facts.frame().sample(facts, random_state=0),
        pd.DataFrame({"head": "hub", "relation": "cites", "tail": spokes[::2]}),
        pd.DataFrame({"head": spokes[1::2], "relation": "cites", "tail": "hub"}),
    ]
    write_table(pd.concat(parts), folder / "facts.tsv")
    write_table(made.names, folder / "names.tsv")


def after(pipeline: dict[str, Ran], graph: KnowledgeGraph, head: str, folder: Path) -> Column:
    """The figures of these commands, and of all that can follow them."""
    status = graph.status()
    sizes = {"Facts": status.facts, "Entities": status.entities, "Proposals": status.proposals}
    column = {name: f"{size:,}" for name, size in sizes.items()} | long(pipeline)
    column["With Neo4j, GB"] = f"{max(ran.with_server for ran in pipeline.values()):.1f}"
    facts = [tuple(fact) for fact in graph.query(BY_DEGREE).to_numpy()]
    column |= looking(graph, head, facts) | audits()
    others = [fact for fact in facts if head not in fact]  # the head's were just replaced
    column |= judging(graph, list({frozenset(fact[::2]): fact for fact in others}.values()))
    column["discover --head, after a verdict"] = cell(kbgraph("discover", "--head", head).seconds)
    return column | long(
        {
            "export": kbgraph("export", folder / "proposals.tsv"),
            "split": kbgraph("split", folder / "parts", "--protocol", "mixed"),
            "backup": kbgraph("backup", folder / "backup.zip"),
            "clear": kbgraph("clear", "--yes"),
        }
    )


def looking(graph: KnowledgeGraph, head: str, facts: list[tuple[str, ...]]) -> Column:
    """The median of three runs, and in brackets the library's second call."""
    usual, busiest = facts[len(facts) // 2], facts[-1]
    jobs: dict[str, tuple[tuple[str, ...], Callable[[], object]]] = {
        "status": (("status",), graph.status),
        "query": (("query", QUERY), partial(graph.query, QUERY)),
        "discover --head": (("discover", "--head", head), partial(graph.discover, head)),
        "explain": (("explain", *usual), partial(graph.explain, *usual)),
        "explain, at a hub": (("explain", *busiest), partial(graph.explain, *busiest)),
    }
    column = {}
    for name, (arguments, call) in jobs.items():
        median = statistics.median(kbgraph(*arguments).seconds for _ in range(3))
        call()
        column[name] = cell(median, timed(call)[1])
    return column


def audits() -> Column:
    """One run of each, which is its first on this server."""
    names = [row["audit"] for row in json.loads(kbgraph("audit", "--json").output)]
    return {f"audit {name}": cell(kbgraph("audit", name).seconds) for name in names}


def judging(graph: KnowledgeGraph, facts: list[tuple[str, ...]]) -> Column:
    """The facts join different pairs, so that no verdict decides another as its mirror."""
    column, unjudged = {}, iter(facts)
    for name, call in {"accept": graph.accept, "reject": graph.reject}.items():
        call(next(unjudged), yes=True)
        seconds = kbgraph(name, *next(unjudged), "--yes").seconds
        column[name] = cell(seconds, timed(partial(call, next(unjudged), yes=True))[1])
    return column | {"undo": cell(kbgraph("undo").seconds, timed(graph.undo)[1])}


def long(runs: dict[str, Ran]) -> Column:
    return {name: f"{cell(ran.seconds)}, {ran.gigabytes:.1f} GB" for name, ran in runs.items()}


def cell(seconds: float, library: float | None = None) -> str:
    call = "" if library is None else f" ({library:.2f})"
    return f"{seconds:.{1 + (seconds < 2)}f}{call}"
