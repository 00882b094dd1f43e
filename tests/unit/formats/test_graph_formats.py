import networkx as nx
import pytest

from kbgraph.errors import BadInput
from kbgraph.formats import read_dataset

A, B, KNOWS = "http://x.org/St._Ives", "http://x.org/b", "http://x.org/v1.0#knows"
TRIPLE = f"<{A}> <{KNOWS}> <{B}> .\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.nt", "\ufeff# a comment\r\n\r\n" + TRIPLE),
        ("f.nq", f"<{A}> <{KNOWS}> <{B}> <http://x.org/graph> ."),
        ("f.ttl", f"@prefix x: <http://x.org/> .\nx:St._Ives <{KNOWS}>\n x:b ."),
        ("dump", TRIPLE),
    ],
)
def test_iris_are_kept_whole(save, facts, name, content):
    assert facts(save(name, content)) == {(A, KNOWS, B)}


def test_every_literal_is_kept_and_the_english_label_is_the_name(save, literals):
    turtle = """@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
        <a> <http://www.w3.org/2000/01/rdf-schema#label> "Genf"@de, "Geneva"@en ;
            <id> 7, 1.5, "007", "-0383"^^xsd:gYear, "1809-02-12T00:00:00Z"^^xsd:dateTime ."""
    dataset = read_dataset([save("f.ttl", turtle)])
    assert dataset.names.to_dict() == {"a": "Geneva"}
    values = {"Genf", "Geneva", 7, 1.5, "007", "-0383", "1809-02-12"}
    assert {value for _, _, value in literals(dataset)} == values


def test_blank_nodes_repeat_between_loads_and_differ_between_files(save, facts):
    one, other = save("a.ttl", "<a> <r> [ <r> <b> ] ."), save("b.ttl", "<a> <r> [ <r> <b> ] .\n")
    assert facts(one) == facts(one)
    assert len(facts(one, other)) == 4


@pytest.mark.parametrize("line", ['<a:a> <a:b> "open .', "<a:a> <a:b> <a:c>", "<a> <a:b> <a:c> ."])
def test_a_malformed_line_is_a_bad_row_and_swallows_no_other(save, facts, tmp_path, line):
    path = save("f.nt", f"{TRIPLE}\n{line}\n<a:x> <a:y> <a:z> .\n")
    with pytest.raises(BadInput, match="line 3: the line is not N-Triples"):
        facts(path)
    assert facts(path, skip_bad=tmp_path / "bad.nt") == {(A, KNOWS, B), ("a:x", "a:y", "a:z")}


def test_malformed_turtle_names_its_line(save):
    with pytest.raises(BadInput, match="line 2: this is not Turtle"):
        read_dataset([save("f.ttl", "<a> <r> <b> .\n<a> x:r <b> .")])


def test_graphml_with_names_literals_and_undirected_edges(tmp_path, facts, literals):
    graph = nx.Graph([("007", "b", {"Label": "knows", "weight": 2})])
    graph.add_node("007", name="Bond", height=1.8)
    nx.write_graphml(graph, tmp_path / "f.graphml")
    dataset = read_dataset([tmp_path / "f.graphml"])
    assert facts(dataset) == {("007", "knows", "b"), ("b", "knows", "007")}
    assert dataset.names.to_dict() == {"007": "Bond"}
    assert literals(dataset) == {("007", "height", 1.8)}


def test_neo4j_import_files_keep_their_id_spaces_apart(save, facts, literals, tmp_path):
    save("actors.csv", "id:ID(Actor),name,born:int,aka:string[],:LABEL\n1,Ann,1964,007;N,Actor\n")
    save("films.csv", "id:ID(Film),name,x:IGNORE\n1,Heat,x\n")
    save("roles.csv", ":START_ID(Actor),role,:END_ID(Film),:TYPE\n1,Neo,1,ACTED_IN\n")
    dataset = read_dataset([tmp_path])
    assert facts(dataset) == {("Actor:1", "ACTED_IN", "Film:1")}
    assert dataset.names.to_dict() == {"Actor:1": "Ann", "Film:1": "Heat"}
    expected = {("born", 1964), ("aka", "007"), ("aka", "N"), ("label", "Actor")}
    assert {row[1:] for row in literals(dataset)} == expected


def test_a_neo4j_file_without_a_type_is_named_after_its_relation(save, facts):
    assert facts(save("knows.csv", ":START_ID(P),:END_ID(P)\na,b\n")) == {("a", "knows", "b")}


def test_an_apoc_export(save, facts):
    content = "_id,_labels,name,_start,_end,_type\n0,:P,Ann,,,\n1,:P,Bo,,,\n,,,0,1,KNOWS\n"
    dataset = read_dataset([save("all.csv", content)])
    assert facts(dataset) == {("0", "KNOWS", "1")}
    assert dataset.names.to_dict() == {"0": "Ann", "1": "Bo"}
