"""The commands that read a corpus take what `annotate` and `bulk` write, and name other formats."""

import gzip
import json
import zlib
from pathlib import Path

import lxml.html
import pytest

RECORDS = [
    {"sent_id": "a", "text": "Rash but no cough. Earlier flu."},
    {"sent_id": "b", "text": "Fine."},
]
FOREIGN = [
    ("a.xml", "<collection><source>x</source><document/></collection>", "BioC XML"),
    ("a", "<document><id>1</id><passage><offset>0</offset></passage></document>", "BioC XML"),
    ("a.json", '{"infons": {}, "documents": [{"passages": []}]}', "BioC JSON"),
    ("a.xmi", '<?xml version="1.0"?><xmi:XMI xmi:version="2.0"/>', "UIMA XMI"),
    ("a.json", '{\n "%TYPES": {},\n "%FEATURE_STRUCTURES": []}', "UIMA CAS JSON"),
    ("a.tsv", "\ufeff#FORMAT=WebAnno TSV 3.2\n\n#Text=Zorp\n1-1\t0-4\tZorp\n", "WebAnno TSV"),
    ("a.xml", '<ClinicalDocument xmlns="urn:hl7-org:v3"/>'.encode("utf-16"), "an HL7 CDA"),
    ("a.txt", "<TEI><text>Zorp</text></TEI>", "TEI XML"),
    ("a.xml", '<annotations textSource="a.txt"></annotations>', "Knowtator XML"),
    ("a.txt", "<document><note>Zorp</note></document>", "XML of a kind"),
    ("a.spacy", zlib.compress(b"Zorp"), "a spaCy DocBin"),
    ("a.conllu", "# text = Zorp\n1\tZorp\tzorp\tX\t_\t_\t0\troot\t_\t_\n\n", "CoNLL-U"),
    ("a.hl7", "MSH|^~\\&|LAB\rOBX|1|TX|||Zorp\r", "an HL7 v2 message"),
]


def counts(run, name):
    return json.loads(run("stats", name, "--json").out)


@pytest.mark.parametrize("name, content, kind", FOREIGN, ids=[row[2] for row in FOREIGN])
def test_every_command_names_a_format_that_it_does_not_read(run, save, name, content, kind):
    save(name, content)
    for command, *rest in (
        *(["annotate"], ["summary"], ["bulk", "-o", "out"]),
        *(["stats"], ["view", "-o", "out"], ["convert", "out"]),
    ):
        error = run(command, name, *rest, fails=True)
        assert f"{name}: this is {kind}" in error and "Zorp" not in error
    assert not Path("out").exists()


@pytest.mark.parametrize("format_name", ["text", "lines"])
@pytest.mark.parametrize("xml", ["<note>It is not.</note>", "<TEI><text>No rash.</text></TEI>"])
def test_xml_is_read_as_text_on_request(annotate, save, xml, format_name):
    (answer,) = annotate(save("a.xml", xml), "--format", format_name)
    assert answer["text"] == xml


@pytest.mark.parametrize("text", ["<NAME> <SURNAME> has no rash.", "<5 mm, no mass.", "[1] no"])
def test_prose_may_begin_with_a_bracket(annotate, save, text):
    (answer,) = annotate(save("a.txt", text))
    assert answer["text"] == text and len(answer["negations"]) == 1


@pytest.mark.parametrize("output", ["a.jsonl.gz", "a.json", "a.json.gz", "a.parquet"])
def test_what_annotate_writes_is_a_corpus(run, save, output):
    save("in.jsonl", RECORDS)
    run("annotate", "in.jsonl", "-o", "plain.jsonl")
    run("annotate", "in.jsonl", "-o", output)
    assert counts(run, output) | {"format": "jsonl"} == counts(run, "plain.jsonl")
    assert run("score", "plain.jsonl", output).out == run("score", output, "plain.jsonl").out


@pytest.mark.parametrize("output", ["out.jsonl", "out.parquet"])
def test_a_bulk_folder_is_a_corpus_once_it_is_finished(run, save, without_ray, output):
    save("in.jsonl", [*RECORDS, {"sent_id": "c"}])
    run("bulk", "in.jsonl", "-o", output, "--shard-size", 1, "--on-error", "record")
    totals = counts(run, output)
    assert (totals["sentences"], totals["negations"], totals["dropped_sentences"]) == (3, 1, 1)
    Path(output, "_SUCCESS").unlink()
    assert "this bulk job is unfinished" in run("view", output, "-o", "page.html", fails=True)


def test_convert_writes_one_array_and_reads_it_and_the_old_lines(run, save):
    run("annotate", save("in.jsonl", RECORDS), "-o", "a.jsonl")
    run("convert", "a.jsonl", "array.json")
    lines = run("convert", "a.jsonl", "-", "--to", "jsonl").out
    assert json.loads(Path("array.json").read_bytes()) == list(map(json.loads, lines.splitlines()))
    indented = "\n".join(json.dumps(json.loads(line), indent=1) for line in lines.splitlines())
    for name in "array.json", save("old.json", lines), save("indented.json", indented):
        assert run("convert", name, "-", "--to", "jsonl").out == lines
    assert "promises json" in run("convert", "a.jsonl", "b.json", "--to", "jsonl", fails=True)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.jsonl.gz", gzip.compress(b'{"text": "No."}')[:-9], "a.jsonl.gz: this gzip file is"),
        ("a.parquet", b"PAR1\x15\x04", "a.parquet: this Parquet file is damaged"),
        ("a.jsonl", '{"text": "No."\n{"text": "No."}', "a.jsonl:1: invalid JSON"),
        ("a.csv", "id,text\n1,Zorp", "a.csv: a CSV or TSV table is no corpus format"),
        ("a.xml", "<DOCUMENT><SENTENCE>\n<Zorp</SENTENCE>", "a.xml:2: invalid XML"),
    ],
)
def test_a_broken_file_gets_its_cause(run, save, name, content, message):
    error = run("stats", save(name, content), fails=True)
    assert message in error and "zorp" not in error.lower()


TEXT = "🙂 Rash but no cough."
IN_UTF16 = [{"start": 3, "end": 7, "labels": ["S"]}, {"start": 15, "end": 20, "labels": ["S"]}]
IN_MEDCAT = {
    "0": {"start": 2, "end": 6, "pretty_name": "S"},
    "7": {"start": 14, "end": 19, "pretty_name": "S"},
}
RESULTS = [{"from_name": "ents", "value": span} for span in IN_UTF16]


@pytest.mark.parametrize(
    "record, output",
    [
        ({"text": TEXT, "ents": IN_UTF16}, "out.jsonl"),
        ({"text": TEXT, "ents": IN_UTF16}, "out.parquet"),
        ({"text": TEXT, "ents": IN_MEDCAT, "tokens": []}, "out.jsonl"),
        ({"data": {"text": TEXT}, "annotations": [{"result": RESULTS}]}, "out.json"),
        ({"data": {"text": TEXT}, "annotations": [{"result": RESULTS}]}, "out.parquet"),
    ],
)
def test_view_draws_the_entities_that_summary_counts(run, save, record, output):
    run("annotate", save("in.jsonl", [record]), "--entities", "ents", "-o", output)
    page = lxml.html.fromstring(run("view", output, "--sentences", "-o", "-").out)
    drawn = [" ".join(entity.text_content().split()) for entity in page.find_class("np-entity")]
    assert drawn == ["Rash S no flag", "cough S negated"]
    page = lxml.html.fromstring(run("view", output, "-o", "-").out)
    [document] = json.loads(page.get_element_by_id("documents").text)
    drawn = [(TEXT[e["start"] : e["end"]], e["flags"]["negated"]) for e in document["entities"]]
    assert drawn == [("Rash", False), ("cough", True)]
    summary = json.loads(run("summary", output, "--entities", "ents", "--json").out)
    assert [row["phrase"] for row in summary["top"]] == ["cough"]


def test_view_draws_the_documents_of_a_medcattrainer_export(run, save):
    entities = [{"start": 3, "end": 7, "negated": True}]
    documents = [{"text": "No rash.", "negations": [], "annotations": entities}]
    export = json.dumps({"projects": [{"documents": documents}] * 2}, indent=1)
    page = lxml.html.fromstring(run("view", save("a.json", export), "--sentences", "-o", "-").out)
    drawn = [entity.text_content().split() for entity in page.find_class("np-entity")]
    assert drawn == [["rash", "negated"]] * 2
