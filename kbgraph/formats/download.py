"""Fetching a recipe's files into the user's cache folder, once."""

import hashlib
import logging
from pathlib import Path

import pooch

from kbgraph import home
from kbgraph.errors import BadInput, NotFound
from kbgraph.formats.listing import files_in
from kbgraph.formats.recipes import Recipe
from kbgraph.progress import track


def download(name: str, recipe: Recipe) -> Path:
    """The archive, or the folder of files, that the recipe names."""
    if not recipe.downloads:
        raise BadInput(f"The recipe {name} downloads nothing. Run: load FILE… --recipe {name}")
    pooch.get_logger().setLevel(logging.WARNING)
    addresses = hashlib.sha256(repr(recipe.downloads).encode()).hexdigest()[:8]
    folder = home.cache() / "datasets" / f"{Path(name).stem}-{addresses}"
    paths = [
        _fetch(folder / Path(file).name, mirrors, name, recipe)
        for file, mirrors in track(recipe.downloads.items(), f"Downloading {name}")
    ]
    return paths[0] if len(paths) == 1 else folder


def _fetch(path: Path, mirrors: list[str], name: str, recipe: Recipe) -> Path:
    failures = []
    for url in mirrors:
        try:
            pooch.retrieve(url, None, path.name, path.parent)
            _verify(path, recipe.sha256)
        except (OSError, ValueError, BadInput) as error:
            path.unlink(missing_ok=True)
            reason = "no connection" if "ConnectionPool" in str(error) else str(error).rstrip(".")
            failures.append(f"{url} ({reason})")
        else:
            return path
    raise NotFound(
        f"Could not download {' or '.join(failures)}. "
        f"Fetch it yourself, then run: load PATH --recipe {name}"
    )


def _verify(path: Path, digests: dict[str, str]) -> None:
    with files_in(path) as files:
        for file in files:
            digest = file.sha256()  # reading it all also finds a damaged archive
            if digests.get(file.path.name, digest) != digest:
                raise BadInput(f"{file.path.name} has the wrong checksum")
