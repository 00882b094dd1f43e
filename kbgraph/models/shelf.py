"""The saved models of one graph. Listing them reads only their headers, without PyTorch."""

import json
import logging
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, make_dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from filelock import FileLock
from safetensors import SafetensorError, safe_open

from kbgraph import team
from kbgraph.errors import BadInput, NotFound, TooFewFacts
from kbgraph.home import checked_name
from kbgraph.models import kinds
from kbgraph.models.settings import Settings

if TYPE_CHECKING:
    import torch

    from kbgraph.evidence.rules import Rules
    from kbgraph.models.base import Model
    from kbgraph.snapshot import Snapshot

log = logging.getLogger(__name__)

FORMAT = 1
SUFFIX = ".safetensors"
DAMAGED = (SafetensorError, KeyError, TypeError, ValueError)  # what reading a bad file raises


@dataclass(frozen=True)
class Card:
    """What a saved model says of itself."""

    name: str
    settings: Settings
    facts: int
    trained_at: str


@dataclass(frozen=True)
class Saved:
    card: Card
    model: "Model"
    rules: "Rules"
    entities: pd.Index
    relations: pd.Index


@dataclass(frozen=True)
class Shelf:
    folder: Path

    def cards(self) -> list[Card]:
        """Oldest first."""
        cards = (self._card(path.stem) for path in self.folder.glob(f"*{SUFFIX}"))
        return sorted(cards, key=lambda card: card.trained_at)

    def save(self, name: str, settings: Settings, graph: "Snapshot", model: "Model") -> Card:
        from kbgraph.models import saving

        card = Card(name, settings, len(graph), datetime.now(UTC).isoformat("T", "microseconds"))
        contents = {
            "model": model,
            "rules": model.path_rules(graph, settings.seed),
            "entities": graph.entities,
            "relations": graph.relations,
        }
        if team.leads():
            saving.save(self._path(name), contents, {"format": FORMAT, **asdict(card)})
        return card

    @contextmanager
    def training(self, name: str, fingerprint: str) -> Iterator[Path | None]:
        """The folder for a training's checkpoints. It stays if the training is cut short.

        A second training under the same name waits its turn.
        """
        if not team.leads():
            yield None
            return
        folder = self._path(name).with_suffix(".training")
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / fingerprint).exists():
                shutil.rmtree(folder, ignore_errors=True)
            elif any((folder / fingerprint).glob(f"*{SUFFIX}")):
                log.info("Resuming the training of %s from its checkpoints.", name)
            (folder / fingerprint).mkdir(parents=True, exist_ok=True)
            try:
                yield folder / fingerprint
            except (BadInput, NotFound, TooFewFacts):  # running it again would not help
                shutil.rmtree(folder)
                raise
            shutil.rmtree(folder)

    def unfinished(self) -> list[str]:
        return [f"train {folder.stem}" for folder in sorted(self.folder.glob("*.training"))]

    def choose(self, name: str | None) -> Card:
        """The named model, or else the latest."""
        names = [path.stem for path in self.folder.glob(f"*{SUFFIX}")]
        if not names:
            raise NotFound("This graph has no model yet. Run `kbgraph train` first.")
        if name is not None and name not in names:
            raise NotFound.among("model", name, names)
        return self.cards()[-1] if name is None else self._card(name)

    def open(self, card: Card, device: "torch.device") -> Saved:
        from kbgraph.evidence.rules import Rules
        from kbgraph.models import saving

        model = kinds.model_class(card.settings.kind, specialist=bool(card.settings.relation))
        layout = [
            ("model", model),
            ("rules", Rules),
            ("entities", pd.Index),
            ("relations", pd.Index),
        ]
        with self._readable(card.name) as path:
            saved = team.from_leader(path.read_bytes)
            contents: Any = saving.load(saved, make_dataclass("Contents", layout), device)
        return Saved(card, **vars(contents))

    def _card(self, name: str) -> Card:
        with self._readable(name) as path, safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()["kbgraph"])
            if header["format"] > FORMAT:
                raise BadInput(
                    f"The model {name!r} has format {header['format']}, and this kbgraph reads up"
                    f" to {FORMAT}. Upgrade kbgraph."
                )
            return Card(name, Settings(**header["settings"]), header["facts"], header["trained_at"])

    @contextmanager
    def _readable(self, name: str) -> Iterator[Path]:
        path = self._path(name)
        try:
            yield path
        except DAMAGED as error:
            raise BadInput(f"{path} is not a whole kbgraph model. Delete it and train.") from error

    def _path(self, name: str) -> Path:
        return self.folder / (checked_name("model", name) + SUFFIX)


def default_name(settings: Settings) -> str:
    """The kind, and a specialist's relation in a form that no other relation shares."""
    if not settings.relation:
        return settings.kind
    plain = re.sub(r"[^a-z0-9_]+", "-", settings.relation.lower())[-40:].strip("-")
    if plain != settings.relation:
        plain += f"-{zlib.crc32(settings.relation.encode()):08x}"
    return f"{settings.kind}-{plain}"
