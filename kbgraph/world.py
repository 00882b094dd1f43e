"""A made-up world of families, places, schools and employers, for the demo and for tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from kbgraph.arrays import Array, ranks
from kbgraph.errors import BadInput
from kbgraph.triples import Triples

GENERATIONS = 5
TEAM = 3  # colleagues are the members of one team, so a large employer is no clique
MISSING = 0.05  # the share of facts that were never recorded
WRONG = 0.01  # the share that were recorded with another fact's tail

WOMEN = "Ada Bea Cora Dina Edith Flora Greta Hana Ines Jude Kira Lena Mina Nora Olga Pia Rosa Vera"
MEN = "Abel Bruno Carl Dario Emil Felix Gil Hugo Ivan Jonas Karl Leo Milo Nils Otto Piet Rolf Theo"
STEMS = (
    "Ash Bram Cold Dun Elm Fern Gold Hart Iron Kings Lark Marl North Oak Penn Red Stan Thorn Wil"
)
LINKS = "a e i o en er el in an ing le ar"
SURNAME_ENDS = "by ley son wood well croft more ridge wright shaw field ward"
TOWN_ENDS = "ton ford bury mouth wick stead haven bridge"
TRADES = "baker doctor engineer farmer lawyer painter printer sailor teacher weaver"


@dataclass(frozen=True)
class World:
    facts: Triples
    names: pd.DataFrame  # id, name
    literals: pd.DataFrame  # id, property, value


def generate(people: int = 1500, seed: int = 0) -> World:
    """About eleven facts a person. A few towns, schools and employers are hubs."""
    if people < 2 * GENERATIONS:
        raise BadInput(f"A world needs at least {2 * GENERATIONS} people, not {people}.")
    random = np.random.default_rng(seed)
    places = _Places(people, random)
    folk = _population(people, places, random)
    ids = np.char.add("person/", np.arange(people).astype(str)).astype(object)

    def facts(heads: Array, relation: str, tails: Array) -> pd.DataFrame:
        tails = np.where(random.random(len(tails)) < WRONG, random.permutation(tails), tails)
        kept = (random.random(len(heads)) >= MISSING) & (heads != tails)
        return pd.DataFrame({"head": heads[kept], "relation": relation, "tail": tails[kept]})

    def among_people(relation: str, pairs: pd.DataFrame) -> pd.DataFrame:
        head, tail = pairs[pairs.min(axis=1) >= 0].to_numpy().T
        return facts(ids[head], relation, ids[tail])

    folk["team"] = _teams(folk["employer"].to_numpy())
    parents = folk.melt("person", ["mother", "father"], value_name="parent")[["person", "parent"]]
    frames = [
        among_people("parent", parents),
        among_people("child", parents[["parent", "person"]]),
        among_people("spouse", folk[["person", "spouse"]]),
        among_people("sibling", _sharing(folk, "mother")),
        among_people("colleague", _sharing(folk, "team")),
        facts(ids, "gender", np.array(["male", "female"], object)[folk["female"].astype(int)]),
        facts(ids, "born_in", places.towns[folk["born_in"]]),
        facts(ids, "lives_in", places.towns[folk["lives_in"]]),
        facts(ids, "nationality", places.countries[places.country_of[folk["born_in"]]]),
        facts(ids, "studied_at", places.schools[folk["school"]]),
        facts(ids, "works_for", places.employers[folk["employer"]]),
        facts(ids, "profession", np.array(TRADES.split(), object)[folk["trade"]]),
        facts(places.towns, "located_in", places.countries[places.country_of]),
        facts(places.schools, "located_in", places.towns),
        facts(places.employers, "located_in", places.towns.repeat(2)),
    ]
    first = np.where(folk["female"], *(random.choice(n.split(), people) for n in (WOMEN, MEN)))
    full_names = first.astype(object) + " " + _words(people, SURNAME_ENDS, random)[folk["family"]]
    world = Triples.from_frames(frames)
    names = pd.concat([pd.DataFrame({"id": ids, "name": full_names}), places.names])
    years = pd.DataFrame({"id": ids, "property": "born", "value": folk["born"]})
    return World(world, *(t[t["id"].isin(world.entities)] for t in (names, years)))


class _Places:
    """Each town has a school and two employers. Town `t` has employers `2t` and `2t + 1`."""

    def __init__(self, people: int, random: np.random.Generator) -> None:
        count = people // 50 + 2
        self._pull = 1 / np.arange(1, count + 1)  # Zipf's law
        self.country_of = random.integers(int(count**0.5) + 1, size=count)
        towns = _words(count, TOWN_ENDS, random)
        named = {
            "town": towns,
            "country": _words(self.country_of.max() + 1, "ia land mark", random),
            "school": towns + " College",
            "employer": np.column_stack([towns + " Mills", towns + " Trading"]).ravel(),
        }
        ids = [
            np.array([f"{kind}/{i}" for i in range(len(n))], object) for kind, n in named.items()
        ]
        self.towns, self.countries, self.schools, self.employers = ids
        self.names = pd.DataFrame(
            {"id": np.concatenate(ids), "name": np.concatenate([*named.values()])}
        )

    def draw(self, count: int, random: np.random.Generator) -> Array:
        return random.choice(len(self._pull), count, p=self._pull / self._pull.sum())


def _population(people: int, places: _Places, random: np.random.Generator) -> pd.DataFrame:
    """One row a person. Most have parents in the generation before; the rest are newcomers."""

    def mostly(usual: Array, share: float, other: Array) -> Array:
        return np.where(random.random(len(usual)) < share, usual, other)

    generations: list[pd.DataFrame] = []
    couples = pd.DataFrame()
    for number, person in enumerate(np.array_split(np.arange(people), GENERATIONS)):
        size = len(person)
        now = pd.DataFrame({"person": person, "family": person, "mother": -1, "father": -1})
        now["female"] = random.random(size) < 0.5
        now["born"] = 1850 + 28 * number + random.integers(-8, 9, size)
        now["born_in"] = places.draw(size, random)
        now["trade"] = random.integers(len(TRADES.split()), size=size)
        if len(couples):
            native = random.random(size) < 0.85
            father = couples.iloc[random.integers(len(couples), size=native.sum())]
            inherited = father[["family", "spouse", "person", "lives_in"]].to_numpy()
            now.loc[native, ["family", "mother", "father", "born_in"]] = inherited
            now.loc[native, "born"] = father["born"].to_numpy() + random.integers(
                22, 36, native.sum()
            )
            now.loc[native, "trade"] = mostly(
                father["trade"].to_numpy(), 0.5, now["trade"].to_numpy()[native]
            )
        now["school"] = mostly(now["born_in"].to_numpy(), 0.7, places.draw(size, random))
        now["lives_in"] = mostly(now["born_in"].to_numpy(), 0.7, now["school"].to_numpy())
        couples = _marry(now, random)
        workplace = mostly(now["lives_in"].to_numpy(), 0.9, places.draw(size, random))
        now["employer"] = 2 * workplace + now["trade"] % 2
        generations.append(now)
    return pd.concat(generations, ignore_index=True)


def _marry(now: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Pair people of one school and different families, and return the husbands."""
    single = now[random.random(len(now)) < 0.95].sample(frac=1, random_state=random)
    single["turn"] = single.groupby(["school", "female"]).cumcount()
    women, men = (single[single["female"] == female].reset_index() for female in (True, False))
    pairs = women.merge(men, on=["school", "turn"], suffixes=("_her", "_him"))
    pairs = pairs[pairs["family_her"] != pairs["family_him"]]
    now["spouse"] = -1
    now.loc[pairs["index_her"], ["spouse", "lives_in"]] = pairs[
        ["person_him", "lives_in_him"]
    ].to_numpy()
    now.loc[pairs["index_him"], "spouse"] = pairs["person_her"].to_numpy()
    return now.loc[pairs["index_him"]]


def _teams(employers: Array) -> Array:
    """Teams of people who were born one after another and share an employer."""
    order = np.argsort(employers, kind="stable")
    teams = np.empty_like(order)
    teams[order] = (ranks(employers[order]) % TEAM == 0).cumsum()
    return teams


def _sharing(folk: pd.DataFrame, column: str) -> pd.DataFrame:
    members = folk.loc[folk[column] >= 0, ["person", column]]
    pairs = members.merge(members, on=column)[["person_x", "person_y"]]
    return pairs[pairs["person_x"] != pairs["person_y"]]


def _words(count: int, endings: str, random: np.random.Generator) -> Array:
    """Names that repeat only once every combination is taken."""
    every = [s + link + e for s in STEMS.split() for link in LINKS.split() for e in endings.split()]
    return np.resize(random.permutation(np.array(every, object)), count)
