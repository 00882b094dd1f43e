"""What a user may ask of `train`."""

from dataclasses import dataclass, field

from kbgraph.errors import BadInput, NotFound
from kbgraph.models import kinds


@dataclass(frozen=True)
class Settings:
    kind: str = kinds.DEFAULT
    relation: str | None = None
    links: list[str] = field(default_factory=list)
    seed: int = 0
    embedding: str = "analogy"
    feedback: bool = True

    def __post_init__(self) -> None:
        if self.embedding not in kinds.EMBEDDINGS:
            raise NotFound.among("embedding", self.embedding, kinds.EMBEDDINGS)
        if not 0 <= self.seed < 2**32:
            raise BadInput(f"The seed is {self.seed}. Give a whole number from 0 to {2**32 - 1}.")
