"""Fetching the pinned Neo4j jars. They are GPL-3.0, so they are never shipped with kbgraph."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from kbgraph import home
from kbgraph.errors import ServerError
from kbgraph.progress import track

log = logging.getLogger(__name__)


class Jar(NamedTuple):
    coordinate: str  # group:artifact:version[:classifier]
    sha256: str

    @property
    def file_name(self) -> str:
        return "-".join(self.coordinate.split(":")[1:]) + ".jar"

    @property
    def repository_path(self) -> str:
        group, artifact, version, *_ = self.coordinate.split(":")
        return "/".join([*group.split("."), artifact, version, self.file_name])

    def is_whole(self, folder: Path) -> bool:
        path = folder / self.file_name
        return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    lines = files(__package__).joinpath("jars.txt").read_text("utf-8").splitlines()
    return [Jar(*line.split()) for line in lines if not line.startswith("#")]


def fetch(jars: list[Jar]) -> Path:
    """A folder that holds exactly these jars, after downloading any that is missing or broken."""
    folder = home.cache() / f"neo4j-{hashlib.sha256(repr(jars).encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if missing := [jar for jar in jars if not jar.is_whole(folder)]:
            log.info("Downloading %d of Neo4j's %d jars to %s.", len(missing), len(jars), folder)
            _download(missing, folder)
    return folder


def _download(jars: list[Jar], folder: Path) -> None:
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get("KBGRAPH_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    pooch.get_logger().setLevel(logging.WARNING)
    shelf = pooch.Pooch(
        folder,
        base_url="",
        registry={jar.file_name: jar.sha256 for jar in jars},
        urls={jar.file_name: f"{repository}/{jar.repository_path}" for jar in jars},
        retry_if_failed=2,
    )
    try:
        with ThreadPoolExecutor(8) as pool:
            list(track(pool.map(shelf.fetch, shelf.registry), "Downloading Neo4j", len(jars)))
    except (OSError, ValueError) as error:
        # pooch raises ValueError for a wrong checksum. Other texts can hold a mirror's password.
        cause = "a wrong checksum" if isinstance(error, ValueError) else type(error).__name__
        raise ServerError(
            f"Could not download Neo4j ({cause}). Check the network and the disk, or set"
            " KBGRAPH_MAVEN_URL to a Maven mirror, then try again: whole jars are kept."
        ) from error
