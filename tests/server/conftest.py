import pytest
from click.testing import CliRunner

from kbgraph import KnowledgeGraph
from kbgraph.cli import main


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
def empty(running, write):
    def wipe():
        write("MATCH (n) DETACH DELETE n")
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
