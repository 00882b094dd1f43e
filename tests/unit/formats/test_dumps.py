import gzip
import random

import pytest

from kbgraph.errors import BadInput
from kbgraph.formats import read_dataset, text

XSD = "http://www.w3.org/2001/XMLSchema#"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
FREEBASE = f"""
    m.a people.person.spouse_s m.wed
    m.wed people.marriage.spouse m.a
    m.wed people.marriage.spouse m.b
    m.a people.person.sibling_s m.kin
    m.kin people.sibling_relationship.sibling m.a
    m.kin people.sibling_relationship.sibling m.c
    m.c people.person.gender m.05zppz
    m.a people.person.employment_history m.job1
    m.job1 business.employment_tenure.company m.firm
    m.job2 business.employment_tenure.person m.c
    m.job2 business.employment_tenure.company m.firm
    m.b people.person.education m.cut_off
    m.a type.object.name "Anna"@de
    m.a type.object.name "Ann"@en
    m.firm type.object.name "Firm"@en
    m.song type.object.name "Song"@en
    m.song music.recording.artist m.a
    m.a people.person.date_of_birth "-0383"^^<{XSD}gYear>
    m.b people.person.date_of_birth "1809-02"^^<{XSD}gYearMonth>
    m.b people.person.height_meters "1.73"
"""


def freebase_lines():
    for line in FREEBASE.strip().splitlines():
        terms = (t if t[0] == '"' else f"<http://rdf.freebase.com/ns/{t}>" for t in line.split())
        yield "\t".join([*terms, ".\n"])


@pytest.mark.parametrize("seed", range(3))
def test_freebase_mediators_collapse_in_any_order(save, facts, literals, monkeypatch, seed):
    monkeypatch.setattr(text, "BLOCK", 600)
    lines = list(freebase_lines())
    random.Random(seed).shuffle(lines)
    path = save("freebase-rdf-latest.gz", gzip.compress("".join(lines).encode()))
    dataset = read_dataset([path], recipe="freebase-people")
    pairs = {" ".join(fact).replace("/m/", "") for fact in facts(dataset)}
    assert pairs == {
        *("a spouse b", "b spouse a", "a sibling c", "c sibling a", "a brother c"),
        *("a employer firm", "c employer firm", "a colleague c", "c colleague a"),
        "c gender 05zppz",
    }
    assert dataset.names.to_dict() == {"/m/a": "Ann", "/m/firm": "Firm"}
    assert literals(dataset) == {
        ("/m/a", "date_of_birth", "-0383"),
        ("/m/b", "date_of_birth", "1809-02"),
        ("/m/b", "height_meters", 1.73),
    }


def test_malformed_lines_are_counted_and_cost_no_other(save, facts):
    bad = b'garbage\n<a:a>\t<a:b>\t4.5\t.\n<a:a> <a:b> "open .\n<a:a> <type.object.name> "\xff" .\n'
    good = "".join(freebase_lines()).encode()
    dataset = read_dataset([save("dump.nt", b"# started\n" + bad + good)], recipe="freebase-people")
    assert len(facts(dataset)) == 10
    assert "malformed lines left out: 4, the first at line 2" in dataset.notes[0]


def test_a_file_that_is_no_dump_is_refused(save):
    with pytest.raises(BadInput, match="line 1: most lines here are not RDF"):
        read_dataset([save("facts.tsv", "a\tr\tb\n" * 200)], recipe="freebase-people")


def test_dbpedia_across_files_with_its_years_shifted(save, facts, literals):
    r, o = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
    objects = f"<{r}Jr.,_A> <{o}parent> <{r}P> .\n<{r}P> <{o}child> <{r}B> .\n"
    texts = f"""<{r}B> <{o}birthDate> "-0063-09-23"^^<{XSD}date> .
        <{r}B> <{o}deathDate> "14-8-19" .
        <{r}P> <{o}birthDate> "-0001"^^<{XSD}gYear> .
        <{r}B> <http://xmlns.com/foaf/0.1/gender> "male"@en .
        <{r}B> <http://dbpedia.org/property/spouse> <{r}P> .
        <{r}B> {LABEL} "Bé"@en ."""
    dataset = read_dataset([save("t.ttl", texts), save("o.ttl", objects)], recipe="dbpedia-people")
    assert facts(dataset) == {
        *[("Jr.,_A", "parents", "P"), ("P", "children", "B"), ("B", "gender", "male")],
        *[("Jr.,_A", "sibling", "B"), ("B", "sibling", "Jr.,_A"), ("Jr.,_A", "brother", "B")],
    }
    assert {value for _, _, value in literals(dataset)} == {"-0062-09-23", "0014-08-19", "0000"}
    assert dataset.names.to_dict() == {"B": "Bé"}


def test_yago_in_each_of_its_shapes(save, facts, literals):
    lines = [
        '\t<yagoTheme_facts>\t<hasGloss>\t"About"\t',
        "<id_1>\t<A>\t<isMarriedTo>\t<pl/\\u0022B\\u0022>\t",
        "\t<A>\t<hasChild>\t<C>",
        "<A>\t<wasBornIn>\t<Baku>.",
        '<id_2>\t<A>\t<wasBornOnDate>\t"1919-##-##"^^xsd:date\t1919.0000',
        '<id_3>\t<A>\trdfs:label\t"Ann"@eng\t',
        '<id_4>\t<A>\trdfs:label\t"Aanna"@deu\t',
    ]
    dataset = read_dataset([save("yagoFacts.tsv", "\r\n".join(lines))], recipe="yago-people")
    expected = {("A", "spouse", 'pl/"B"'), ("A", "children", "C"), ("A", "place_of_birth", "Baku")}
    assert facts(dataset) == expected
    assert literals(dataset) == {("A", "date_of_birth", "1919")}
    assert (dataset.names.to_dict(), dataset.notes) == ({"A": "Ann"}, [])


def test_wikidata_without_its_unknown_values(save, facts, literals):
    q, p = "http://www.wikidata.org/entity/Q", "http://www.wikidata.org/prop/direct/P"
    dump = f"""<{q}1> <{p}22> <{q}2> .
        <{q}1> <{p}25> _:unknown .
        <{q}1> <{p}26> <http://www.wikidata.org/.well-known/genid/1f> .
        <{q}1> <{p}260> <{q}3> .
        <{q}1> <{p}569> "-0383-01-01T00:00:00Z"^^<{XSD}dateTime> .
        <{q}1> {LABEL} "A"@en-gb .
        <{q}1> {LABEL} "Zo\\u00EB"@en ."""
    dataset = read_dataset([save("truthy.nt", dump)], recipe="wikidata-people")
    assert facts(dataset) == {("Q1", "parents", "Q2")}
    assert literals(dataset) == {("Q1", "date_of_birth", "-0383-01-01")}
    assert dataset.names.to_dict() == {"Q1": "Zoë"}
