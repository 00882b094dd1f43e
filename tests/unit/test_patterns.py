import numpy as np
import pytest
from scipy import sparse

from kbgraph.evidence import rules
from kbgraph.evidence.kernels import best_positions
from kbgraph.evidence.patterns import NEIGHBOURS, PEERS, RULES, Patterns, learn_rules
from kbgraph.evidence.reasons import Reasons
from kbgraph.evidence.similar import Similarity


@pytest.fixture(scope="module")
def graph(snapshot):
    """Ten people live in a town of France. All but p8 and p9 are known to speak French."""
    lives = [
        line
        for i in range(10)
        for line in (f"p{i} lives t{i}", f"t{i} in France", f"p{i} job cook")
    ]
    return snapshot(*lives, "France language French", *(f"p{i} speaks French" for i in range(8)))


def test_a_three_hop_rule_is_right_as_often_as_counted(graph, facts):
    row = graph.encode(facts("p9 speaks French"))
    learned = learn_rules(graph, 0)
    reasons = Reasons(graph, learned, "")
    paths = learned.paths_beside(reasons.patterns.adjacency, row[0], 5)
    shares = {reasons.path(path, nodes): share for path, nodes, share in paths}
    expected = pytest.approx(8 / (10 + rules.DOUBT))
    assert shares["p9 -lives-> t9 -in-> France -language-> French"] == expected
    path, shared, similar = reasons.because(row)[0].split("; ")
    assert path == f"{max(shares, key=shares.get)} (right {max(shares.values()):.0%} of the time)"
    assert shared == "true of 8 of 9 others with -job-> cook"
    assert similar in {f"so has p{i}, which is similar" for i in range(8)}


@pytest.mark.parametrize("kind", [RULES, NEIGHBOURS, PEERS])
def test_each_kind_proposes_the_missing_fact_first(graph, kind):
    heads = graph.find_entities(["p9"])
    tally = Patterns.of(graph).tallies(graph, learn_rules(graph, 0), heads)[kind]
    assert graph.decode(tally.propose(heads, 1)).iloc[0].tolist() == ["p9", "speaks", "French"]


def test_no_rule_rests_on_the_fact_that_it_predicts(snapshot):
    graph = snapshot(*(f"h{i} r t{i}" for i in range(20)), *(f"t{i} s u{i}" for i in range(20)))
    assert len(learn_rules(graph, 0).relations) == 0


def test_a_shared_word_of_two_names_is_a_path(snapshot, facts):
    graph = snapshot(
        *(f"Ann{i}_Fam{i} child Bo{i}_Fam{i}" for i in range(20)), "Cy_Roe age x", "Di_ROE age x"
    )
    [because] = Reasons(graph, learn_rules(graph, 0), "").because(
        graph.encode(facts("Cy_Roe child Di_ROE"))
    )
    assert because.startswith('Cy_Roe -is named-> "roe" <-is named- Di_ROE')


def test_a_fact_with_no_pattern_says_so(graph, facts):
    reasons = Reasons(graph, learn_rules(graph, 0), "the embeddings")
    [because] = reasons.because(graph.encode(facts("French lives cook")))
    assert because.startswith("only the embeddings: no path")


def test_the_nearest_are_those_of_the_highest_cosine():
    holds = np.random.default_rng(0).random((60, 40)) < 0.2
    similarity = Similarity.of(sparse.csr_array(holds.astype(np.float32)))
    vectors = holds * np.log1p(60 / holds.sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors.T - np.eye(60)
    assert similarity.nearest(np.arange(60), 5)[1] == pytest.approx(
        -np.sort(-cosines)[:, :5], abs=1e-5
    )


@pytest.mark.parametrize("count", [1, 7, 500])
def test_the_heap_agrees_with_a_sort(count):
    scores = np.random.default_rng(0).random(100).astype(np.float32)
    assert best_positions(scores, count).tolist() == np.argsort(-scores)[:count].tolist()
