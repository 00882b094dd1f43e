import re
import shlex
from pathlib import Path

import pandas as pd

from kbgraph import world

PAGE = (Path(__file__).parents[2] / "docs/checking.md").read_text("utf-8")


def test_the_tutorial_leads_from_a_file_to_accepted_facts(graph, cli, lines, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = world.generate(200).facts.frame().sample(frac=0.85, random_state=0)
    given.to_csv("facts.tsv", sep="\t", index=False)
    for command in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        cli(*shlex.split(command)[1:], input="yq")
    added = set(lines(pd.read_csv("graph.tsv", sep="\t"))) - set(lines(given))
    assert added == set(lines(graph.verdicts().query("verdict == 'yes'")))
    assert any(" spouse " in fact for fact in added)
