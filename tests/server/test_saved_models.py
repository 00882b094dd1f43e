"""Models of each released format must open, and propose what they did, in every later release."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

SAVED = Path(__file__).parent / "saved/models-1"


@pytest.fixture(scope="module")
def family(empty):
    graph = empty()
    graph.load(SAVED / "facts.tsv")
    shutil.copytree(SAVED, graph.workspace.shelf.folder, dirs_exist_ok=True)
    return graph


@pytest.mark.parametrize("name", sorted(path.stem for path in SAVED.glob("*.safetensors")))
def test_a_model_of_format_1_proposes_what_it_did(family, name):
    then = pd.read_csv(SAVED / "proposals.tsv", sep="\t").query("model == @name")
    now = family.discover(then["head"], model=name, top=50, min_score=0, write=False)
    both = then.merge(now, on=["head", "relation", "tail"])
    assert len(both) == len(then) > 0
    assert both["score_y"].to_numpy() == pytest.approx(both["score_x"].to_numpy(), rel=0.05)
