import pandas as pd
import pytest

from kbgraph.errors import BadInput
from kbgraph.formats import read_dataset


@pytest.fixture
def values(save):
    """What one column of cells becomes."""

    def values(*cells, delimiter="\t", **options):
        rows = [f"id{delimiter}x", *(f"e{n}{delimiter}{cell}" for n, cell in enumerate(cells))]
        dataset = read_dataset([], literals=save("wide.csv", "\n".join(rows)), **options)
        return dataset.literals["value"].tolist()

    return values


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2.5", "1e5", "n/a", "nan"], [1, -2.5, 1e5, "n/a", "nan"]),
        (["1,5", "1.234", "1.234,5", "2 000"], [1.5, 1234, 1234.5, 2000]),
        (["1,234", "1,234,567.5"], [1234, 1234567.5]),
        (["1.234"], [1.234]),
        (["02134", "10115"], ["02134", "10115"]),
        (["9" * 30, "1e999"], ["9" * 30, "1e999"]),
        (["1809-02-12", "1809-02", "1809", "-0383"], ["1809-02-12", "1809-02", "1809", "-0383"]),
        (["12/02/1809", "19/04/1882"], ["1809-02-12", "1882-04-19"]),
        (["2/12/1809", "4/19/1882"], ["1809-02-12", "1882-04-19"]),
        (["12.02.1809", "12 February 1809", "Feb 12th, 1809", "1809/2/12"], ["1809-02-12"] * 4),
        (["1809-02-12 00:00:00", "May 1809"], ["1809-02-12", "1809-05"]),
    ],
)
def test_numbers_and_dates_in_their_usual_spellings(values, cells, expected):
    assert [(type(v), v) for v in values(*cells)] == [(type(v), v) for v in expected]


@pytest.mark.parametrize(
    ("cell", "option", "expected"),
    [
        ("01/02/2024", {"dates": "dmy"}, "2024-02-01"),
        ("01/02/2024", {"dates": "mdy"}, "2024-01-02"),
        ("1,234", {"decimal": ","}, 1.234),
        ("1.234", {"decimal": ","}, 1234),
    ],
)
def test_a_value_that_reads_both_ways_needs_an_option(values, cell, option, expected):
    with pytest.raises(BadInput, match=f"line 2: {cell} may be .*--{next(iter(option))}"):
        values(cell, delimiter=";")
    assert values(cell, delimiter=";", **option) == [expected]


def test_a_short_year_is_refused(values):
    with pytest.raises(BadInput, match="line 2: the date needs a year of four digits"):
        values("12/02/09")


@pytest.mark.parametrize(
    "content",
    [
        "007\tborn\t1809\n007\theight\t1.8\nb\tborn\t1815\nb\tborn\t1815\n",
        "Value,ID,Property\n1809,007,born\n1.8,007,height\n1815,b,born\n",
        "id,born,height\n007,1809,1.8\nb,1815,\n",
        "People\n\nperson;born;height\n007;1809;1,8\nb;1815\n",
        "born,Id,height\n1809,007,1.8\n1815,b,\n",
    ],
)
def test_the_long_and_the_wide_form_agree(save, literals, content):
    dataset = read_dataset([], literals=save("literals.csv", content))
    assert literals(dataset) == {("007", "born", 1809), ("007", "height", 1.8), ("b", "born", 1815)}
    assert len(dataset.literals) == 3


def test_three_columns_of_text_need_a_header(save):
    with pytest.raises(BadInput, match="may be a header or a value"):
        read_dataset([], literals=save("l.csv", "city,country,river\nBern,CH,Aare\n"))


def test_literals_cannot_overwrite_the_key_and_keep_every_value(save, literals):
    path = save("literals.tsv", "a\tname\tx\na\tname\ty\na\tid\t7\n")
    expected = {("a", "source_name", "x"), ("a", "source_name", "y"), ("a", "source_id", 7)}
    assert literals(read_dataset([], literals=path)) == expected


def test_a_frame_of_typed_columns(literals):
    frame = pd.DataFrame({"born": pd.to_datetime(["1809-02-12", None]), "height": [1.234, 2.5]})
    dataset = read_dataset([], literals=frame.set_index(pd.Index(["a", "b"], name="id")))
    expected = {("a", "born", "1809-02-12"), ("a", "height", 1.234), ("b", "height", 2.5)}
    assert literals(dataset) == expected


@pytest.mark.parametrize(
    "content", ["007\tBond, J\nNA\tNamibia\nx\t\n", 'Label,n,ID\n"Bond, J",1,007\nNamibia,2,NA\n']
)
def test_names(save, content):
    names = read_dataset([], names=save("names.tsv", content)).names
    assert names.to_dict() == {"007": "Bond, J", "NA": "Namibia"}


def test_a_file_of_facts_is_not_taken_for_names(save):
    with pytest.raises(BadInput, match="does not hold names"):
        read_dataset([], names=save("facts.tsv", "a\tr\tb\n"))


def test_true_numbers_are_not_read_by_the_habits_of_text_beside_them(literals):
    frame = pd.DataFrame({"id": ["a"], "height": [1.234], "weight": ["70,5"]})
    expected = {("a", "height", 1.234), ("a", "weight", 70.5)}
    assert literals(read_dataset([], literals=frame)) == expected


def test_text_among_numbers_and_a_totals_row_are_pointed_out(save):
    notes = read_dataset([], literals=save("l.csv", "id,m\na,1\nb,n/a\nTotal,1\n")).notes
    assert "line 3: 'm' holds numbers, but 'n/a'" in notes[0]
    assert "line 4: 'Total' was read as an id" in notes[1]


def test_a_wide_table_needs_its_header(save):
    with pytest.raises(BadInput, match="not a table of literals"):
        read_dataset([], literals=save("l.csv", "a,1809,1.8\nb,1815,1.7\n"))


@pytest.mark.parametrize("id_", ["ID", "id", "key", "head"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_id_that_looks_like_a_header_keeps_its_row(save, literals, id_, order):
    names = save("n.tsv", "".join([f"{id_}\tIdaho\n", "WA\tWashington\n"][::order]))
    rows = save("l.tsv", "".join([f"{id_}\tcapital\tBoise\n", "WA\tcapital\tOlympia\n"][::order]))
    dataset = read_dataset([], names=names, literals=rows)
    assert dataset.names.to_dict() == {id_: "Idaho", "WA": "Washington"}
    assert literals(dataset) == {(id_, "capital", "Boise"), ("WA", "capital", "Olympia")}


@pytest.mark.parametrize(
    ("option", "content"),
    [
        ("names", "name,person\nAnn,a\n"),
        ("literals", "ID,capital,Boise\nWA,motto,Alki\n"),
        ("literals", "id,speakers,199\nde,family,Germanic\n"),
        ("literals", "ID,born,\nWA,born,\n"),
        ("literals", "ID,1890,1.8\nWA,1889,7.8\n"),
    ],
)
def test_a_first_row_that_reads_both_ways_is_refused(save, option, content):
    with pytest.raises(BadInput, match="header"):
        read_dataset([], **{option: save("rows.csv", content)})


def test_a_wide_table_of_text_shows_itself_by_repeating_no_id(save):
    rows = "".join(f"e{n},town {n % 2},x\n" for n in range(9))
    dataset = read_dataset([], literals=save("l.csv", f"ID,City,Land\n{rows}"))
    assert set(dataset.literals["property"]) == {"City", "Land"}


def test_no_column_is_lost_beside_property_and_value(save):
    with pytest.raises(BadInput, match="the column 'built' beside 'property' and 'value'"):
        read_dataset([], literals=save("l.csv", "id,property,value,built\na,villa,900,1920\n"))
