import pytest

from kbgraph.steps.cache import Cache
from kbgraph.steps.opening import current_graph


def cached(graph):
    return Cache.of(graph.workspace).read() is not None


def test_each_change_is_one_transaction(graph):
    driver, numbers = graph.workspace.database.driver, []
    for _ in range(140):  # past the numbers that a bookmark holds in one byte
        driver.execute_query("CREATE ()", bookmark_manager_=None)  # as from another program
        numbers.append(graph.workspace.database.last_transaction())
    assert numbers == list(range(numbers[0], numbers[0] + 140))


def test_proposals_keep_the_cache_and_change_no_result(trained):
    first = trained.discover()
    trained.discover()  # the first run also made Neo4j note new property names
    assert cached(trained)
    assert trained.discover().equals(first)
    assert cached(trained)


def test_a_change_by_anyone_is_seen_though_no_count_changes(trained, write):
    trained.discover(write=False)
    assert cached(trained)
    write("MATCH (e:Entity {id: 'person/1'}) SET e.name = 'Renamed'")
    assert "Renamed" in current_graph(trained.workspace)[0].names


def test_a_change_during_a_run_is_seen(trained, write, monkeypatch):
    trained.discover()
    outlast = Cache.outlast

    def meddled(*arguments):
        write("MATCH (e:Entity {id: 'person/1'}) SET e.name = 'Renamed'")
        outlast(*arguments)

    monkeypatch.setattr(Cache, "outlast", meddled)
    trained.discover()
    assert not cached(trained)


@pytest.mark.parametrize("damage", [b"", b"half a file"])
def test_a_damaged_cache_is_passed_over(trained, damage):
    before = trained.discover(write=False)
    [file] = (trained.workspace.folder / "cache").iterdir()
    file.write_bytes(damage)
    assert trained.discover(write=False).equals(before)
    assert cached(trained)
