"""Progress bars on standard error, drawn only where someone is watching."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from kbgraph import team

Item = TypeVar("Item")

console = Console(stderr=True, markup=False, highlight=False, emoji=False)


@contextmanager
def bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, and yield the function that advances it."""
    speaks = team.leads() and threading.current_thread() is threading.main_thread()
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (speaks and (console.is_terminal or console.is_jupyter)),
    ) as progress:
        task = progress.add_task(description, total=total)
        yield lambda amount: progress.advance(task, amount)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items under a bar. `total` is needed only where they have no length."""
    with bar(description, total or getattr(items, "__len__", lambda: None)()) as advance:
        for item in items:
            yield item
            advance(1)
