"""The errors that a user can cause. Each message names the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class KbgraphError(Exception):
    """The root of every error that kbgraph raises on purpose."""


class BadInput(KbgraphError):
    """A file, frame or option cannot be used as it is."""

    @classmethod
    def shared_name(cls, name: str, ids: Iterable[str]) -> "BadInput":
        ids = sorted(ids)
        listed = ", ".join(ids[:20]) + (", …" if len(ids) > 20 else "")
        return cls(f"{len(ids)} entities are named {name!r}. Give one id of: {listed}")


class NotFound(KbgraphError):
    """An entity, relation, model or other named thing does not exist."""

    @classmethod
    def among(cls, kind: str, name: str, known: Iterable[str]) -> "NotFound":
        """The error for a name that is not one of `known`, with the nearest that are."""
        names = list(dict.fromkeys(known))
        containing = sorted((n for n in names if name.casefold() in n.casefold()), key=len)
        nearest = (containing or get_close_matches(name, names, cutoff=0.5) or names)[:5]
        hint = f" Nearest: {', '.join(map(repr, nearest))}." if nearest else ""
        return cls(f"There is no {kind} {name!r}.{hint}")


class TooFewFacts(KbgraphError):
    """The graph, or one relation of it, is too small for the job."""


class NeedsConsent(KbgraphError):
    """The job would make a change that the user has not agreed to."""


class HardwareError(KbgraphError):
    """A device has run out of memory, or another worker has stopped."""


class ServerError(KbgraphError):
    """Neo4j cannot be fetched, started or reached, or it refused a query."""


@contextmanager
def memory_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # PyTorch has a class for this on CUDA alone.
        gpu = "out of memory" in str(error)
        if not (gpu or isinstance(error, MemoryError) or "can't allocate memory" in str(error)):
            raise
        fix = "Stop what else uses it, or use --device cpu" if gpu else "Close other programs"
        raise HardwareError(
            f"The {'GPU' if gpu else 'machine'} ran out of memory. Nothing is lost. {fix}, and run"
            " the command again."
        ) from error
