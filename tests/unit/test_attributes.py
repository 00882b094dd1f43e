import numpy as np
import pytest
from scipy import sparse

from kbgraph.evidence import attributes as module
from kbgraph.evidence.attributes import Attributes
from kbgraph.evidence.words import as_number
from kbgraph.models.csri import likeliest_prior
from kbgraph.models.foil import learn_clauses


def test_the_worked_example_of_the_paper():
    alpha, beta, gamma, other = range(4)
    s = [(0, 1, alpha), (0, 2, other), (0, 3, beta), (0, 4, other)]
    t = [(1, 1, alpha), (1, 3, gamma), (1, 4, other)]
    attributes = Attributes.from_rows(np.array(s + t), 2)
    assert attributes.similarity(np.array([[0, 1]]), np.array([1, 2, 3])) == [1 / 3]


@pytest.mark.parametrize("tails_are_values", [False, True])
def test_s2_is_the_maximum_over_all_known_pairs(tails_are_values, monkeypatch):
    monkeypatch.setattr(module, "KNOWN_PAIRS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    rows = random.integers([30, 4, 5], size=(200, 3))  # many attributes have several values
    pairs, known = random.integers(30, size=(2, 40, 2))
    selected = np.array([0, 1, 3])

    def sim(a, b):
        held = [{(attribute, value) for e, attribute, value in rows if e == x} for x in (a, b)]
        return len({attribute for attribute, _ in held[0] & held[1]} & set(selected)) / 3

    expected = [
        max(sim(s, si) * (t == ti if tails_are_values else sim(t, ti)) for si, ti in known)
        for s, t in pairs
    ]
    attributes = Attributes.from_rows(rows, 30)
    found = attributes.pair_similarity(pairs, known, selected, tails_are_values=tails_are_values)
    assert found == pytest.approx(expected)


def test_the_tree_selects_what_true_pairs_share():
    random = np.random.default_rng(0)
    town, noise, gender = range(3)
    rows = [
        (e, a, v)
        for e in range(600)
        for a, v in [(town, e // 2 % 40), (noise, random.integers(3)), (gender, e % 2)]
    ]
    couples = np.arange(600).reshape(-1, 2)
    assert Attributes.from_rows(np.array(rows), 600).select(couples, random).tolist() == [town]


def test_the_likeliest_prior_is_the_one_that_made_the_data():
    random = np.random.default_rng(0)
    content, structure = random.random((2, 100_000))
    true = random.random(100_000) < 0.3 * content + 0.7 * structure
    assert likeliest_prior(content, structure, true) == pytest.approx(0.3, abs=0.02)


def test_foil_recovers_planted_clauses():
    passed = np.random.default_rng(0).random((3000, 6)) < 0.3
    true = passed[:, 0] | (passed[:, 2] & passed[:, 4])
    clauses = learn_clauses(sparse.csr_array(passed.astype(float)), true)
    assert [sorted(clause.tests) for clause in clauses] == [[0], [2, 4]]


def test_dates_become_years():
    dates = ["1809-07-12", "-0383", "1919-01", 1.5]
    assert [as_number(date) for date in dates] == [1809.5, -383, 1919, 1.5]
    assert np.isnan(as_number("soon"))
