import csv
import io
import json
from pathlib import Path

import pyarrow.parquet
import pytest

from negation_parsing import load

TEXT = "Rash but no cough. Earlier flu."
ENTITIES = [{"start": 0, "end": 4}, {"start": 12, "end": 17}, {"start": 27, "end": 30}]


def test_each_entity_gains_its_status(annotate, save):
    records = [{"text": TEXT, "ents": ENTITIES}, {"text": "", "ents": None}]
    first, second = annotate(save("a.jsonl", records), "--entities", "ents")
    document = load()(TEXT)
    assert first["ents"] == [entity | document.status(**entity).to_json() for entity in ENTITIES]
    flags = [(entity["negated"], entity["historical"]) for entity in first["ents"]]
    assert flags == [(False, False), (True, False), (False, True)] and second["ents"] == []


def test_an_entitys_own_confidence_survives_two_runs(annotate, save):
    answers = [{"text": TEXT, "ents": [ENTITIES[1] | {"confidence": 0.4, "negated": "gold"}]}]
    for _ in range(2):
        answers = annotate(save("a.jsonl", answers), "--entities", "ents")
        (entity,) = answers[0]["ents"]
        assert (entity["input_confidence"], entity["input_negated"]) == (0.4, "gold")


@pytest.mark.parametrize(
    "fields, message",
    [
        ({}, 'no list of entities under "ents"'),
        ({"ents": [[0, 4]]}, "must be a list of objects"),
        ({"ents": "rash"}, "must be a list of objects"),
        ({"ents": [{"start": "0", "end": 4}]}, "an entity span needs whole numbers"),
        ({"ents": [{"start": 0, "end": 99}]}, "0-99 is not a span"),
        ({"ents": [{"start": 1, "end": 5, "text": "Rash"}]}, "covers other words than it quotes"),
    ],
)
def test_bad_entities_spoil_only_their_record(annotate, run, save, fields, message):
    records = [{"text": TEXT} | fields, {"text": TEXT, "ents": ENTITIES}]
    arguments = save("a.jsonl", records), "--entities", "ents"
    assert message in run("annotate", *arguments, fails=True)
    arguments += "--on-error", "record"
    bad, good = annotate(*arguments)
    assert bad["error"].startswith("a.jsonl:1: ") and good["ents"][1]["negated"]
    for output in "out.parquet", "out.csv":
        run("annotate", *arguments, "-o", output)
    assert pyarrow.parquet.read_table("out.parquet")["error"].to_pylist() == [bad["error"], None]


def test_csv_has_a_row_for_each_entity(run, save):
    cell = json.dumps([ENTITIES[0], ENTITIES[1] | {"label": "SIGN"}]).replace('"', '""')
    name = save("a.csv", f'text,ents\n{TEXT},"{cell}"\n')
    output = run("annotate", name, "--entities", "ents", "--to", "csv").out
    columns = "sentence", "entity", "label", "negated", "negated_cue", "hypothetical"
    assert [tuple(map(row.get, columns)) for row in csv.DictReader(io.StringIO(output))] == [
        ("Rash but no cough.", "Rash", "", "False", "", ""),
        ("Rash but no cough.", "cough", "SIGN", "True", "no", ""),
    ]


def test_bulk_takes_entities_and_cues(run, save, without_ray):
    records = [{"text": "Nil else.", "ents": []}, {"text": TEXT, "ents": ENTITIES[:1]}]
    records.append({"text": "Nil rash.", "ents": [{"start": 4, "end": 8, "label": "SIGN"}]})
    arguments = ["bulk", save("a.jsonl", records), "-o", "out.parquet", "--shard-size", 1]
    arguments += ["--entities", "ents", "--cues", save("cues.txt", "nil")]
    run(*arguments)
    none, (present,), (denied,) = pyarrow.parquet.read_table("out.parquet")["ents"].to_pylist()
    assert none == [] and present["negated"] is False and denied["label"] == "SIGN"
    assert denied["cues"]["negated"] == [{"start": 0, "end": 3, "text": "Nil"}]
    run(*arguments)
    Path("cues.txt").write_text("zero", "utf-8")
    assert "differs in its options" in run(*arguments, fails=True)


def test_cue_files_add_and_bar(annotate, save):
    cues = save("cues.txt", "\ufeff# Ours\r\n free of \r\n\r\nUncertain:  query\r\nhistorical: s/p")
    barred = save("barred.txt", "no wonder\n")
    name = save("a.txt", "No wonder. Free of pain. Query flu. s/p surgery.")
    (answer,) = annotate(name, "--cues", cues, "--barred-cues", barred)
    found = answer["negations"], answer["speculations"], answer["other_phenomena"]["historical"]
    cue_texts = [[instance["cue"][0]["text"] for instance in instances] for instances in found]
    assert cue_texts == [["Free of"], ["Query"], ["s/p"]]


@pytest.mark.parametrize(
    "content, message",
    [
        ("nil\nnegaton: zero", "cues.txt:2: this names a phenomenon that the model lacks"),
        (b"nil\n\xe9", "cues.txt:2: this is not UTF-8"),
        (b"\x1f\x8b\x08", "cues.txt: this is compressed with gzip"),
        (b"PK\x03\x04\xff", "cues.txt: this is a ZIP archive, or an Excel or Word file"),
        (b"PAR1\x15\xff", "cues.txt: this is a Parquet table"),
        ("\u200b", "cues.txt:1: a cue must be a word"),
    ],
)
def test_a_bad_cue_file_names_its_line(run, save, content, message):
    arguments = save("a.txt", "No."), "--cues", save("cues.txt", content)
    assert message in run("annotate", *arguments, fails=True)
