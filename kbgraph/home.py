"""Where kbgraph keeps things: a folder for each graph, and a cache that they share."""

import os
import re
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from kbgraph.errors import BadInput


def home() -> Path:
    return _folder("KBGRAPH_HOME", user_data_path("kbgraph", appauthor=False))


def cache() -> Path:
    return _folder("KBGRAPH_CACHE", user_cache_path("kbgraph", appauthor=False))


def graph_folder(name: str) -> Path:
    """The folder of a managed graph: its Neo4j and its models."""
    return home() / "graphs" / checked_name("graph", name)


def outside_folder(database_id: str) -> Path:
    """The folder for what kbgraph knows of a database that it does not manage."""
    return home() / "outside" / checked_name("database", database_id)


def graph_names() -> list[str]:
    return sorted(folder.name for folder in home().glob("graphs/*") if folder.is_dir())


def checked_name(kind: str, name: str) -> str:
    """The name, if it is safe as a file name on every system."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}", name):
        raise BadInput(
            f"{name!r} cannot name a {kind}. Use up to 100 ASCII letters, digits and _ . + -,"
            " starting with a letter or digit."
        )
    return name


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
