import pytest

from kbgraph import world


def test_a_seed_decides_the_world(small_world):
    assert world.generate(400, seed=1).facts.frame().equals(small_world.facts.frame())
    assert not world.generate(400, seed=2).facts.frame().equals(small_world.facts.frame())


@pytest.mark.parametrize("people", [10, 3000])
def test_the_size_decides_the_facts_and_every_coded_id_has_a_name(people):
    made = world.generate(people)
    assert 7 * people < len(made.facts) < 16 * people
    assert sorted(made.names["id"]) == [id_ for id_ in made.facts.entities if "/" in id_]


def test_parents_are_older_but_for_some_noise(small_world):
    born = small_world.literals.set_index("id")["value"]
    links = small_world.facts.frame().query("relation == 'parent'")
    older = born[links["tail"]].to_numpy() < born[links["head"]].to_numpy()
    assert 0.95 < older.mean() < 1
