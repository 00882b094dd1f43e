"""The evidence for any fact, proposed or not."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kbgraph.arrays import Array
from kbgraph.explanation import Explanation, SupportingPath
from kbgraph.snapshot import Snapshot, no_rows
from kbgraph.steps.opening import open_model
from kbgraph.workspace import Workspace

if TYPE_CHECKING:
    from kbgraph.evidence.reasons import Reasons

PATHS_SHOWN = 5


def explain(
    workspace: Workspace,
    head: str,
    relation: str,
    tail: str,
    model: str | None = None,
    device: str = "auto",
) -> Explanation:
    opened = open_model(workspace, model, device)
    saved, graph = opened.saved, opened.graph
    ends = opened.find_entities([head, tail])
    row = np.array([ends[0], opened.find_relation(relation), ends[1]], np.int32)
    known = (graph.rows == row).all(axis=1)
    standing = (
        "known"
        if known.any()
        else "rejected"
        if (graph.rejected == row).all(axis=1).any()
        else "new"
    )
    if standing != "new":
        graph = replace(graph.hiding(known), rejected=no_rows())

    score, contributions = saved.model.score(graph, row)
    reasons = opened.reasons(graph)
    paths = _paths(graph, reasons, row)
    [(_, *notes)] = reasons.parts(row[None])
    cited = [*graph.entities[ends], *(id_ for path in paths for f in path.facts for id_ in f[::2])]
    return Explanation(
        head=cited[0],
        relation=relation,
        tail=cited[1],
        names=dict(zip(cited, graph.names[graph.find_entities(cited)], strict=True)),
        standing=standing,
        model=saved.card.name,
        score=float(score),
        contributions={kind: float(value) for kind, value in contributions.items()},
        contributions_are=saved.model.parts_are,
        paths=paths,
        notes=list(filter(None, notes)) or ([] if paths else [reasons.unsupported]),
    )


def _paths(graph: Snapshot, reasons: "Reasons", row: Array) -> list[SupportingPath]:
    """The most reliable paths that the rules know, if the database does hold them."""
    found = reasons.rules.paths_beside(reasons.patterns.adjacency, row, PATHS_SHOWN)
    hops = [_facts_along(graph, path, nodes) for path, nodes, _ in found]
    held = graph.database.holds_paths(graph, hops)
    return [
        SupportingPath(
            reasons.path(path, nodes),
            # A path through a word has a gap, so it is told but not drawn.
            list(graph.decode(facts).itertuples(index=False, name=None))
            if len(facts) == len(nodes) - 1
            else [],
            share,
        )
        for (path, nodes, share), facts, is_held in zip(found, hops, held, strict=True)
        if is_held
    ]


def _facts_along(graph: Snapshot, path: int, nodes: list[int]) -> Array:
    count = len(graph.relations)
    facts = [
        (start, step, end) if step < count else (end, step - count, start)
        for step, start, end in zip(graph.path_steps(path), nodes, nodes[1:], strict=False)
        if step < graph.word_step
    ]
    return np.array(facts, np.int32).reshape(-1, 3)
