import os
import shutil

import pandas as pd
import pytest
from click.testing import CliRunner

from kbgraph import KnowledgeGraph, world
from kbgraph.cli import main
from kbgraph.snapshot import Snapshot
from kbgraph.store.mapping import Mapping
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


# The rest is for tests/server and tests/browser, which share a server.


@pytest.fixture(scope="session")
def running(home):
    """One real Neo4j for all the tests that do not need their own."""
    graph = KnowledgeGraph("tests")
    yield graph
    graph.stop()


@pytest.fixture(scope="session")
def write(running):
    """Runs Cypher as another program would, outside kbgraph."""

    def run(query, **parameters):
        driver = running.workspace.database.driver
        return driver.execute_query(query, parameters, database_="neo4j").records

    return run


@pytest.fixture(scope="session")
def empty(running, write, home):
    def wipe():
        write("MATCH (n) DETACH DELETE n")
        Mapping().write(running.workspace.folder)
        shutil.rmtree(home / "outside", ignore_errors=True)
        for model in running.workspace.shelf.folder.glob("*.safetensors"):
            model.unlink()
        return running

    return wipe


@pytest.fixture
def graph(empty):
    return empty()


@pytest.fixture
def cli(running):
    """Runs a command. It must succeed, unless `fails` is given: a part of its error."""

    def run(*arguments, fails=None, graph="tests", **options):
        chosen = ["-g", graph] if graph else []
        result = CliRunner().invoke(
            main, [*chosen, *map(str, arguments)], catch_exceptions=False, **options
        )
        if fails is None:
            assert result.exit_code == 0, result.output
        else:
            assert result.exit_code != 0
            assert fails in result.stderr
        return result.stdout

    return run


@pytest.fixture(scope="session")
def propose(write):
    """Plants proposals from lines such as "ada spouse bob 0.9"."""

    def plant(*lines, model="ffd"):
        write(
            "UNWIND $rows AS row MATCH (h:Entity {id: row[0]}), (t:Entity {id: row[2]})"
            " WITH *, toFloat(coalesce(row[3], 0.5)) AS score"
            " CREATE (h)-[:DISCOVERED_FACT {relation: row[1], score: score, model: $model,"
            " rounded: round(score, 2), run: 'run-1', because: 'of a hunch'}]->(t)",
            rows=[line.split() for line in lines],
            model=model,
        )

    return plant


@pytest.fixture(scope="session")
def lines():
    """The facts of a frame as sorted lines such as "ada spouse bob"."""
    return lambda frame: sorted(map(" ".join, frame.reindex(columns=COLUMNS).to_numpy()))


@pytest.fixture(scope="session")
def dump(write):
    """All that the database holds but kbgraph's own nodes, in a form that can be compared."""

    def read(*ignored):
        def kept(thing):
            return sorted((key, value) for key, value in thing.items() if key not in ignored)

        nodes = write("MATCH (n:!KbgraphRun&!KbgraphMeta) RETURN n")
        edges = write("MATCH (h)-[e]->(t) RETURN h, e, t")
        return sorted(
            [repr((sorted(n.labels), kept(n))) for [n] in nodes]
            + [repr((kept(h), e.type, kept(e), kept(t))) for h, e, t in edges]
        )

    return read


@pytest.fixture
def outside(graph, monkeypatch):
    """The shared server, reached the way a user's own would be."""
    for name, value in graph.address.environment().items():
        monkeypatch.setenv(name, value)
    return graph.address


@pytest.fixture(scope="session")
def parts(running, small_world):
    return running.split(source=small_world.facts.frame())


@pytest.fixture(scope="session")
def model_file(empty, parts):
    graph = empty()
    graph.load(parts["train"])
    graph.train("ffd")
    return (graph.workspace.shelf.folder / "ffd.safetensors").read_bytes()


@pytest.fixture
def trained(model_file, graph, parts, small_world):
    graph.load(parts["train"], names=small_world.names)
    (graph.workspace.shelf.folder / "ffd.safetensors").write_bytes(model_file)
    return graph
