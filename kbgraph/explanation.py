"""Why a model gives a fact its score, as words, data, a networkx graph or a picture."""

import textwrap
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kbgraph.atomic import replacing
from kbgraph.errors import BadInput

if TYPE_CHECKING:
    import networkx as nx

Fact = tuple[str, str, str]

PROPOSED = "#E8590C"


@dataclass(frozen=True)
class SupportingPath:
    text: str
    facts: list[Fact]  # by id; none for the hops that go through a word of a name
    right: float  # the share of such paths that run beside a fact of this relation


@dataclass(frozen=True)
class Explanation:
    head: str
    relation: str
    tail: str
    names: dict[str, str]  # of every entity that is cited
    standing: str  # "known", "rejected" or "new"
    model: str
    score: float  # for a known fact, what it would get if it were missing
    contributions: dict[str, float]
    contributions_are: str
    paths: list[SupportingPath]
    notes: list[str]

    def lines(self) -> list[str]:
        standing = {
            "known": "The graph holds this fact. It is scored as if it were missing.",
            "rejected": "This fact was rejected, and is never proposed.",
        }
        lines = [
            f"{self.names[self.head]} -{self.relation}-> {self.names[self.tail]}",
            *filter(None, [standing.get(self.standing)]),
            f"Score {self.score:.3f}, by the model {self.model}.",
        ]
        if self.contributions:
            lines.append(f"Evidence, as {self.contributions_are}:")
            ranked = sorted(self.contributions.items(), key=lambda item: -item[1])
            lines += [f"  {value:+6.2f}  {kind}" for kind, value in ranked]
        if self.paths:
            lines.append("Paths, with how often such a path is right:")
            lines += [f"  {path.right:6.0%}  {path.text}" for path in self.paths]
        return lines + [f"{note[0].upper()}{note[1:]}." for note in self.notes]

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Edges are keyed by relation. The explained one has a `score`."""
        import networkx as nx

        graph = nx.MultiDiGraph()
        graph.add_nodes_from((id_, {"name": name}) for id_, name in self.names.items())
        for path in self.paths:
            graph.add_edges_from((h, t, r, {"relation": r}) for h, r, t in path.facts)
        graph.add_edge(
            self.head, self.tail, self.relation, relation=self.relation, score=self.score
        )
        return graph

    def draw(self, path: str | Path) -> None:
        """A PNG or SVG, by the file's ending: the head on the left, and each path in a row."""
        from matplotlib.figure import Figure

        path = Path(path)
        if path.suffix.lower() not in (".png", ".svg"):
            raise BadInput(
                f"A picture cannot be saved as {path.name}. End the name in .png or .svg."
            )
        rows = [[(self.head, self.relation, self.tail)], *(p.facts for p in self.paths if p.facts)]
        labels = [
            f"score {self.score:.2f}",
            *(f"right {p.right:.0%}" for p in self.paths if p.facts),
        ]
        figure = Figure(figsize=(12, 0.4 + 0.95 * len(rows)), layout="constrained")
        axes = figure.subplots()
        axes.set(xlim=(-0.22, 1.1), ylim=(len(rows) - 0.5, -0.6))
        axes.set_axis_off()
        for y, (facts, label) in enumerate(zip(rows, labels, strict=True)):
            colour = "#495057" if y else PROPOSED
            axes.text(-0.22, y, label, va="center", color=colour, weight="bold")
            self._draw_row(axes, y, facts, colour)
        with replacing(path) as draft:
            figure.savefig(draft, dpi=130)

    def _draw_row(self, axes: Any, y: int, facts: list[Fact], colour: str) -> None:
        def text(x: float, words: str, **style: Any) -> Any:
            return axes.text(
                x, y, textwrap.fill(words, 20, max_lines=3), ha="center", parse_math=False, **style
            )

        def node(x: float, id_: str) -> Any:
            box = {"boxstyle": "round,pad=0.5", "facecolor": "#E7F5FF", "edgecolor": "#1C7ED6"}
            return text(x, self.names[id_], va="center", bbox=box, size=9)

        at, left = self.head, node(0, self.head)
        for hop, (head, relation, tail) in enumerate(facts, 1):
            forward = head == at
            at = tail if forward else head
            right = node(hop / len(facts), at)
            arrow = {"arrowstyle": "->" if forward else "<-", "color": colour, "linewidth": 1.5}
            axes.annotate(
                "",
                (0, 0.5),
                (1, 0.5),
                right.get_bbox_patch(),
                left.get_bbox_patch(),
                arrowprops=arrow,
            )
            text(
                (hop - 0.5) / len(facts),
                (relation.rsplit("/", 1)[-1] or relation).replace("_", " "),
                va="bottom",
                color=colour,
                size=9,
            )
            left = right
