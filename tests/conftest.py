import os

import pandas as pd
import pytest

from kbgraph import world
from kbgraph.snapshot import Snapshot
from kbgraph.triples import COLUMNS, Triples


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """The tests never touch the user's graphs, nor a server that the environment names."""
    folder = tmp_path_factory.mktemp("home with a space")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KBGRAPH_HOME", str(folder))
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        yield folder


@pytest.fixture(scope="session")
def facts():
    """Makes a frame of facts from lines such as "ada spouse bob"."""
    return lambda *lines: pd.DataFrame([line.split() for line in lines], columns=COLUMNS)


@pytest.fixture(scope="session")
def snapshot(facts):
    return lambda *lines: Snapshot.of(Triples.from_frames([facts(*lines)]))


@pytest.fixture(scope="session")
def small_world():
    return world.generate(400, seed=1)
