"""The review command: one proposal at a time, one key a verdict."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from kbgraph.cli.common import filter_options, given, open_graph
from kbgraph.cli.output import notice, say
from kbgraph.errors import KbgraphError

if TYPE_CHECKING:
    from kbgraph import KnowledgeGraph
    from kbgraph.steps.review import Item

KEYS = "y accept   n reject   s skip   e explain   u undo   q quit"
OUTCOMES = {"y": "accepted", "n": "rejected", "s": "skipped"}
FACT = ["head", "relation", "tail"]


@click.command()
@filter_options
def review(**filters: Any) -> None:
    """Step through the proposals, best first. Each verdict is stored at once.

    \b
    Example:
      kbgraph review --relation spouse
    """
    graph = open_graph()
    items = graph.review(**given(filters))
    done: list[tuple[Item, str]] = []
    again: list[Item] = []
    while item := again.pop() if again else next(items, None):
        _show(item)
        if (key := _ask(graph, item, can_undo=bool(done))) == "q":
            break
        if key == "u":
            last, outcome = done.pop()
            if outcome != "skipped":
                graph.undo(last.proposals[FACT])
            again += [item, last]
            continue
        if key != "s":
            (graph.accept if key == "y" else graph.reject)(item.proposals[FACT])
        done.append((item, OUTCOMES[key]))
        say(f"  {OUTCOMES[key]}")
    else:
        say("", "No more proposals.")
    counts = Counter(outcome for _, outcome in done)
    say(", ".join(f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES.values()) + ".")


def _show(item: "Item") -> None:
    say("", f"{item.number:,} of {item.total:,}")
    rows = item.proposals.fillna({"because": ""}).to_dict("records")
    for row in rows:
        head, tail = (_named(row[end], row[f"{end}_name"]) for end in ("head", "tail"))
        say(f"  {row['score']:.3f}  {head}  {row['relation']}  {tail}")
    if because := rows[0]["because"]:
        say(f"  because {because}")


def _named(id_: str, name: str) -> str:
    return name if id_.endswith(name) else f"{name} ({id_})"


def _ask(graph: "KnowledgeGraph", item: "Item", can_undo: bool) -> str:
    """Wait for a key that settles the item. In a pipe the keys are read from it, until it ends."""
    notice(f"  {KEYS}")
    while True:
        try:
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except EOFError:
            return "q"
        if key in {*OUTCOMES, "q"} or (key == "u" and can_undo):
            return key
        if key == "e":
            _explain(graph, item)
            notice(f"  {KEYS}")


def _explain(graph: "KnowledgeGraph", item: "Item") -> None:
    head, relation, tail, model = item.proposals.iloc[0][[*FACT, "model"]]
    try:
        say("", *graph.explain(head, relation, tail, model).lines())
    except KbgraphError as error:  # such as a model that has been deleted since
        notice(str(error))
