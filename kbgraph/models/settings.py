"""What a user may ask of `train`."""

from dataclasses import dataclass, field

from kbgraph.errors import BadInput, NotFound
from kbgraph.models import kinds

ONE_KIND_ONLY = {
    "effort": ("--effort", "fused"),
    "embedding": ("--embedding", "ffd"),
    "feedback": ("--no-feedback", "ffd"),
    "prior": ("--prior", "csri"),
}


@dataclass(frozen=True)
class Settings:
    kind: str = kinds.DEFAULT
    relation: str | None = None
    links: list[str] = field(default_factory=list)
    seed: int = 0
    effort: str = "normal"
    embedding: str = "analogy"
    feedback: bool = True
    prior: float | None = None  # CSRI's weight on content, which is otherwise fitted

    def __post_init__(self) -> None:
        if self.embedding not in kinds.EMBEDDINGS:
            raise NotFound.among("embedding", self.embedding, kinds.EMBEDDINGS)
        if self.effort not in kinds.EFFORTS:
            raise NotFound.among("effort", self.effort, kinds.EFFORTS)
        for field_name, (option, kind) in ONE_KIND_ONLY.items():
            if self.kind != kind and getattr(self, field_name) != getattr(Settings, field_name):
                raise BadInput(f"{option} applies only to --model {kind}, not to {self.kind}.")
        if self.prior is not None and not 0 <= self.prior <= 1:
            raise BadInput(f"The prior is {self.prior}, but a probability lies between 0 and 1.")
        if self.links and not self.relation:
            raise BadInput("--link says what a specialist may walk. Name its --relation too.")
        if not 0 <= self.seed < 2**32:
            raise BadInput(f"The seed is {self.seed}. Give a whole number from 0 to {2**32 - 1}.")
