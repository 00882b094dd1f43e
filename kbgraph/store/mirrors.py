"""Finding the relations that the data shows to be symmetric, or each other's inverse."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kbgraph.store.database import Database

SAMPLE = 200  # facts a relation
SHARE = 0.7  # of them must be mirrored. Not all, since facts are missing
FEWEST = 4


@dataclass
class Mirrors:
    """Remembers what it has looked up, since each look scans the edges."""

    database: Database
    excluded: list[str]
    _back: dict[str, list[str]] = field(default_factory=dict)

    def of(self, relations: Iterable[str]) -> dict[str, str]:
        """The mirror of each relation that has one: itself, if it is symmetric.

        It has to hold both ways: every father has a child, but not every child's parent is one.
        """
        wanted = set(relations)
        self._look_up(wanted)
        self._look_up({back for relation in wanted for back in self._back[relation]})
        return {
            relation: back
            for relation in wanted
            for back in reversed(self._back[relation])  # so that the most frequent wins
            if relation in self._back[back]
        }

    def _look_up(self, relations: set[str]) -> None:
        if not (new := list(relations - self._back.keys())):
            return
        rows = self.database.rows(
            "claims/mirrors", relations=new, sample=SAMPLE, excluded=self.excluded
        )
        self._back |= {relation: [] for relation in new}
        for relation, mirror, mirrored, sampled in rows:
            if mirrored >= max(FEWEST, SHARE * sampled):
                self._back[relation].append(mirror)
