"""The kinds of model by name. Importing this file imports none of them, nor PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING

from kbgraph.errors import BadInput, NotFound

if TYPE_CHECKING:
    from kbgraph.models.base import Model

DEFAULT = "fused"
# For (head, ?, ?), and the specialists for (head, relation, ?).
GENERAL = {
    "fused": "fused.Fused",
    "ffd": "ffd.FFD",
    **dict.fromkeys(["distmult+", "complex+", "analogy+"], "baselines.Exhaustive"),
    **dict.fromkeys(["svd", "nmf"], "baselines.Factorisation"),
}
SPECIAL = {
    "fused": "specialist.Specialist",
    "csri": "csri.CSRI",
    "pra": "pra.PRA",
    "foil": "foil.FOIL",
}
KINDS = list(GENERAL | SPECIAL)
EMBEDDINGS = ["analogy", "complex", "distmult"]
EFFORTS = ["quick", "normal", "thorough"]
DEVICES = ["auto", "cpu", "cuda", "mps"]


def model_class(kind: str, *, specialist: bool) -> "type[Model]":
    if kind not in KINDS:
        raise NotFound.among("kind of model", kind, KINDS)
    if specialist and kind not in SPECIAL:
        raise BadInput(f"{kind} learns every relation at once. Leave out --relation.")
    if not specialist and kind not in GENERAL:
        raise BadInput(f"{kind} learns one relation. Name it with --relation.")
    module, name = (SPECIAL if specialist else GENERAL)[kind].split(".")
    found: type[Model] = getattr(import_module(f"kbgraph.models.{module}"), name)
    return found
