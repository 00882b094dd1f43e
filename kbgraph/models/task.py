"""What every specialist shares: its relation, what it may walk, and folds to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from kbgraph.arrays import Array
from kbgraph.errors import TooFewFacts
from kbgraph.evaluation import splits
from kbgraph.evidence.attributes import Attributes
from kbgraph.evidence.links import find_links
from kbgraph.evidence.walks import Candidates
from kbgraph.models.settings import Settings
from kbgraph.parallel import dealt
from kbgraph.snapshot import Snapshot, no_rows

FEWEST_FACTS = 10
FOLDS = 5  # for each of the two protocols
MOST_FACTS_A_FOLD = 1200
LITERAL_SHARERS = 10  # a source
COMMON_VALUES = 20  # the tails of an attribute that are candidates for everyone


class Fold(NamedTuple):
    graph: Snapshot  # without the hidden facts
    test: Snapshot  # the hidden facts of the relation
    strict: bool  # whether every fact between their entities is hidden too

    @property
    def sources(self) -> Array:
        return np.unique(self.test.rows[:, 0])

    def possible(self, candidates: Candidates) -> Candidates:
        """In a strict fold no pair that an edge joins is true, which says nothing of the edge."""
        direct = candidates.row_of[candidates.paths % self.graph.path_base**2 == 0]
        joined = np.bincount(direct, minlength=len(candidates.rows)) > 0
        return candidates.take(~(joined & self.strict))


@dataclass(frozen=True)
class Task:
    relation: int
    links: Array
    links_from: str  # how they were chosen, in words
    properties: list[str]  # of the literals

    @classmethod
    def of(cls, graph: Snapshot, settings: Settings) -> Self:
        relation = graph.find_relation(settings.relation or "")
        if (count := np.count_nonzero(graph.rows[:, 1] == relation)) < FEWEST_FACTS:
            raise TooFewFacts(
                f"{settings.relation!r} has {count} facts, too few to learn from: a specialist"
                f" needs {FEWEST_FACTS}. Load more, or train without --relation."
            )
        found = find_links(graph)
        noted = [link for link in graph.database.noted_links() if link in graph.relations]
        links, origin = found, "worked out from the data"
        if named := settings.links or noted:
            own = found[found == relation]
            links = np.union1d([graph.find_relation(link) for link in named], own)
            origin = "given by --link" if settings.links else "named by the recipe"
        return cls(relation, links, origin, sorted(graph.literals["property"].unique()))

    @property
    def is_link(self) -> bool:
        return self.relation in self.links

    def attributes(self, graph: Snapshot) -> Attributes:
        """All but the links and the relation itself."""
        position = pd.Index(self.properties).get_indexer(pd.Index(graph.literals["property"]))
        literals = graph.literals.assign(attribute=position + 2 * len(graph.relations))
        return Attributes.of(graph, np.append(self.links, self.relation), literals[position >= 0])

    def attributes_in(self, fold: Fold, whole: Attributes) -> Attributes:
        """A strict fold may hide attributes too, such as the inverse of the relation."""
        hides_some = ~np.isin(fold.graph.hidden[:, 1], np.append(self.links, self.relation))
        return self.attributes(fold.graph) if hides_some.any() else whole

    def attribute_name(self, graph: Snapshot, attribute: int) -> str:
        steps = 2 * len(graph.relations)
        return (
            graph.step_name(attribute) if attribute < steps else self.properties[attribute - steps]
        )

    def known_pairs(self, graph: Snapshot, fold: Fold | None = None) -> Array:
        """[pairs, 2]. Without a fold's own pairs either way round, or each would match itself."""
        rows = graph.rows[graph.rows[:, 1] == self.relation]
        if fold:
            rows = rows[~fold.test.holds(rows[:, ::-1])]
        pairs: Array = rows[:, [0, 2]]
        return pairs

    def select(self, attributes: Attributes, known: Array, seed: int) -> Array:
        """The attributes that a link's two ends share, or else that the holders of a value do."""
        random = np.random.default_rng(seed)
        if not self.is_link:
            holder, value = known[np.lexsort((random.random(len(known)), known[:, 1]))].T
            known = np.column_stack([holder[:-1], holder[1:]])[value[:-1] == value[1:]]
        return attributes.select(known, random)

    def candidates(
        self, graph: Snapshot, sources: Array, alike: Array | None = None, also: Array | None = None
    ) -> Candidates:
        """Where walks from the sources end, and what [source, similar entity] pairs suggest."""
        walks = graph.database.walks(
            graph, sources, self.links, None if self.is_link else self.relation
        )
        others = np.empty((0, 2), int) if alike is None else alike
        if alike is not None and not self.is_link:
            pair, values = graph.tails_of(
                np.column_stack([alike[:, 1], np.full(len(alike), self.relation)])
            )
            counts = np.bincount(self.known_pairs(graph)[:, 1])
            common = np.argsort(-counts, kind="stable")[
                : min(COMMON_VALUES, np.count_nonzero(counts))
            ]
            usual = np.column_stack([sources.repeat(len(common)), np.tile(common, len(sources))])
            others = np.concatenate([np.column_stack([alike[pair, 0], values]), usual])
        return Candidates.of(
            graph, self.relation, walks, others, no_rows() if also is None else also
        )

    def sharers(
        self, graph: Snapshot, sources: Array, attributes: Attributes, selected: Array
    ) -> Array:
        """[pairs, 2]: the sources, with entities that share rare values of selected attributes."""
        is_step = selected < 2 * len(graph.relations)
        # Neo4j has no index on literals, so those are matched here.
        by_literals = attributes.only(selected[~is_step]).search
        by_edges = graph.database.sharers(graph, sources, selected[is_step])
        return np.concatenate([by_edges, by_literals.pairs(sources, LITERAL_SHARERS)])

    def similarities(
        self, pairs: Array, attributes: Attributes, selected: Array, known: Array
    ) -> Array:
        """[pairs, 2]: CSRI's S1 and S2."""
        second = attributes.pair_similarity(
            pairs, known, selected, tails_are_values=not self.is_link
        )
        return np.column_stack([attributes.similarity(pairs, selected), second])

    def walked(
        self, folds: list[Callable[[], Fold]], among: Array | None = None
    ) -> list[tuple[Candidates, Array]]:
        """For each fold, where walks end from its sources in a mask, and which ends are true."""

        def walk(make: Callable[[], Fold]) -> tuple[Candidates, Array]:
            fold = make()
            sources = fold.sources if among is None else fold.sources[among[fold.sources]]
            candidates = fold.possible(self.candidates(fold.graph, sources))
            return candidates, fold.test.holds(candidates.rows)

        return list(dealt(walk, folds, "Walking from the training pairs"))

    def folds(
        self, graph: Snapshot, seed: int, most_facts: int = MOST_FACTS_A_FOLD
    ) -> list[Callable[[], Fold]]:
        """Each fact is hidden twice: alone, and with every other fact between its two entities.

        Training is not told which way the facts that it will be asked for went missing.
        """

        def fold(test: Array, strict: bool) -> Fold:
            hidden = splits.between_the_pairs(graph, test) if strict else test
            return Fold(graph.hiding(hidden), graph.where(test), strict)

        random = np.random.default_rng(seed)
        makers: list[Callable[[], Fold]] = []
        for tests in zip(
            *(splits.relation_folds(graph, self.relation, FOLDS, random) for _ in "12"), strict=True
        ):
            for test, strict in zip(tests, (False, True), strict=True):
                test[random.permutation(np.flatnonzero(test))[most_facts:]] = False
                makers.append(partial(fold, test, strict))
        return makers

    def summary(self, graph: Snapshot) -> list[str]:
        links = ", ".join(graph.relations[self.links[:12]]) or "none"
        more = f" and {len(self.links) - 12} more" if len(self.links) > 12 else ""
        return [f"Links, {self.links_from}: {links}{more}. The other relations are attributes."]
