"""Relations that a recipe works out from others, such as colleague and brother."""

import pandas as pd

from kbgraph.formats.recipes import Derived
from kbgraph.triples import Triples


def with_derived(facts: Triples, rules: list[Derived], notes: list[str]) -> Triples:
    for rule in rules:
        if rule.relation in facts.relations:
            continue
        if rule.tail_has:
            relation, value = rule.tail_has
            pairs, marks = _pairs(facts, rule.among), _pairs(facts, relation)
            pairs = pairs[pairs["tail"].isin(marks["head"][marks["tail"] == value])]
            basis = f"{rule.among} and {relation}"
        else:
            pairs = _sharing(pd.concat(_pairs(facts, name) for name in rule.sharing), rule.cap)
            shared = " or ".join(name.lstrip("^") for name in rule.sharing)
            basis = f"{shared}, in groups of at most {rule.cap}"
        if len(pairs):
            facts = Triples.from_frames([facts.frame(), pairs.assign(relation=rule.relation)])
            notes.append(f"{rule.relation} ({len(pairs):,} facts) was derived from {basis}.")
    return facts


def _pairs(facts: Triples, name: str) -> pd.DataFrame:
    """The heads and tails of a relation, or of its inverse if the name starts with ^."""
    relation = facts.relations.get_indexer(pd.Index([name.removeprefix("^")]))[0]
    rows = facts.rows[facts.rows[:, 1] == relation]
    return facts.decode(rows[:, ::-1] if name.startswith("^") else rows)[["head", "tail"]]


def _sharing(pairs: pd.DataFrame, cap: int) -> pd.DataFrame:
    members = pairs.drop_duplicates().set_axis(["head", "group"], axis=1)
    members = members[members.groupby("group")["head"].transform("size") <= cap]
    joined = members.merge(members.rename(columns={"head": "tail"}), on="group")
    return joined.loc[joined["head"] != joined["tail"], ["head", "tail"]].drop_duplicates()
