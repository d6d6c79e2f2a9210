"""Users' rows, columns and shapes come back whole, and their text stays out of messages."""

import csv
import errno
import json
import os
import pty
import sys
import tempfile
from pathlib import Path

import pandas
import pyarrow
import pyarrow.parquet
import pytest

from negation_parsing.cli import main

TEXT = "A cough but no fever."
FEVER = {"start": 15, "end": 20}


def texts(answers):
    return [answer["text"] for answer in answers]


def csv_rows(name):
    with open(name, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(params=["annotate", "bulk"])
def to_parquet(request, run, without_ray):
    """Writes out.parquet, which is a file or a folder of parts with two records each."""
    options = ["--shard-size", 2] if request.param == "bulk" else []

    def write(*arguments, **expected):
        return run(request.param, *arguments, "-o", "out.parquet", *options, **expected)

    return write


@pytest.mark.parametrize("index", [pandas.Index([101, 103, 102], name="id"), range(101, 104)])
def test_a_data_frame_comes_back_as_it_was(to_parquet, index):
    grades = ["mild", "moderate", "severe"]
    columns = {
        "note": ["No.", "Yes.", "Not so."],
        "age": pandas.array([1, None, 3], "Int64"),
        "grade": pandas.Categorical(["severe", "mild", "mild"], grades, ordered=True),
        "seen": pandas.to_datetime([1, 2, 3], utc=True),
        "text": pandas.array([None, None, 7], "Int64"),
        "tokens": [1, 1, 2],
        "error": [None, "mine", None],
    }
    frame = pandas.DataFrame(columns, index)
    frame.to_parquet("a.parquet")
    to_parquet("a.parquet", "--text-column", "note", "--on-error", "record")
    written = pandas.read_parquet("out.parquet")
    expected = frame.rename(columns={name: f"input_{name}" for name in ("text", "tokens", "error")})
    pandas.testing.assert_frame_equal(written[expected.columns], expected)
    assert list(written["text"]) == columns["note"] and written["error"].isna().all()
    assert list(map(len, written["negations"])) == [1, 0, 1]


def test_a_displaced_column_is_renamed_in_every_row(run, to_parquet, save):
    records = [{"title": "No.", "text": "Body"}, {"title": "Same", "text": "Same"}, {"text": "Bad"}]
    arguments = save("a.jsonl", records), "--text-column", "title", "--on-error", "record"
    to_parquet(*arguments)
    run("annotate", *arguments, "-o", "out.csv")
    for rows in pyarrow.parquet.read_table("out.parquet").to_pylist(), csv_rows("out.csv"):
        assert [row["input_text"] for row in rows] == ["Body", "Same", "Bad"]


def test_an_empty_table_keeps_its_columns(run):
    table = pyarrow.table({"n": pyarrow.array([], "int8"), "text": pyarrow.array([], "string")})
    pyarrow.parquet.write_table(table, "a.parquet")
    run("annotate", "a.parquet", "-o", "out.parquet")
    assert pyarrow.parquet.read_table("out.parquet").select(["n", "text"]) == table


def label_studio(*values):
    results = [{"from_name": "label", "value": value} for value in values]
    return {"data": {"text": TEXT}, "meta": {}, "annotations": [{"result": results}]}


@pytest.mark.parametrize(
    "key, empty, filled",
    [
        ("ents", {"text": TEXT, "ents": []}, {"text": TEXT, "ents": [FEVER]}),
        ("ents", {"text": TEXT, "ents": {}}, {"text": TEXT, "ents": {"7": FEVER | {"meta": {}}}}),
        ("label", label_studio(), label_studio(FEVER)),
    ],
)
def test_entities_of_any_shape_go_to_parquet_and_back(run, to_parquet, save, key, empty, filled):
    to_parquet(save("a.jsonl", [empty, empty, filled]), "--entities", key)
    run("annotate", "out.parquet", "--entities", key, "-o", "again.parquet")
    for name in "out.parquet", "again.parquet":
        (row,) = json.loads(run("summary", name, "--entities", key, "--json").out)["top"]
        assert (row["phrase"], row["mentions"]) == ("fever", 1)


def test_an_unfinished_job_is_not_read_as_whole(run, save, without_ray):
    name = save("a.jsonl", [{"text": "No flu."}, {}])
    run("bulk", name, "-o", "jobs/out", "--shard-size", 1, fails=True)
    for command in (
        ["summary"],
        ["annotate"],
        ["bulk", "-o", "next"],
        ["stats"],
        ["view", "-o", "a"],
    ):
        for folder in "jobs", "jobs/out":
            assert "this bulk job is unfinished" in run(*command, folder, fails=True)


def test_a_job_that_has_begun_inside_its_input_goes_on(run, save, without_ray):
    save("in/a.jsonl", [{"text": "No flu."}, {}])
    run("bulk", "in", "-o", "out", "--shard-size", 1, fails=True)
    os.rename("out", "in/out")
    said = run("bulk", "in", "-o", "in/out", "--shard-size", 1, "--on-error", "record").err
    assert "1 of 2 parts are done" in said and Path("in/out/_SUCCESS").exists()


def test_summary_counts_a_record_with_an_error_of_its_own(run, save):
    name = save("a.jsonl", [{"text": "No flu.", "error": "E42: timed out"}])
    assert "1 of 1 texts" in run("summary", name).out


def test_a_blank_row_of_one_column_is_a_record(annotate, save):
    assert texts(annotate(save("a.csv", "text\nNo.\n\nYes.\n\n"))) == ["No.", "", "Yes."]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"No fever\n2,Fine, thanks\n3,She is 5 ft 2"\n',
        'text;who\n"No fever;Ann\nFine;Bo\n5 ft 2";Cy\n',
        'id\ttext\n1\t"a\n\n3\t12"\n',
        'id,text,n\n7,"No fever,1\n2,cough,\n5,height 6",3\n',
        'id,text\n1,"No fever\n2,BP 120,80\n3,height 6"\n',
        'id,text\nA1,"No fever\nA7,cough\nA12,rash"\n',
    ],
)
def test_a_stray_quote_swallows_no_rows(run, save, content):
    assert "a.csv:2: invalid CSV in lines 2 to 4" in run(
        "annotate", save("a.csv", content), fails=True
    )


@pytest.mark.parametrize("text", ["No fever\nHas cough, mild", "Labs\nWBC 12,000", "a\nb\tc"])
@pytest.mark.parametrize("name, delimiter", [("a.csv", ","), ("a.tsv", "\t")])
def test_a_cell_may_have_line_breaks_and_delimiters(annotate, run, save, text, name, delimiter):
    save(name, f'id{delimiter}text\n1{delimiter}"{text}"\n')
    run("annotate", name, "-o", f"out-{name}")
    assert texts(annotate(name)) == texts(annotate(f"out-{name}")) == [text]


@pytest.mark.parametrize("word", ["Well. ", "🙂 So. "])
def test_a_cell_too_long_for_excel_says_that_it_is_cut(run, save, word):
    text = word * 5400 + "End. " * 100
    run("annotate", save("a.txt", text), "-o", "out.csv")
    (row,) = csv_rows("out.csv")
    kept, notice = row["text"].split(" [cut here, ")
    assert text.startswith(kept) and notice.startswith(f"of {len(text):,} characters")
    assert 32_760 < len(row["text"].encode("utf-16-le")) / 2 <= 32_767


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_json_file_is_one_array(annotate, run, save, count):
    name = save("a.jsonl", [{"text": TEXT}] * count)
    run("annotate", name, "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == annotate(name) == annotate("out.json")


@pytest.mark.parametrize("indent", [None, 1])
def test_medcattrainers_export_comes_back_in_its_shape(annotate, run, save, indent):
    def export(**added):
        document = {"text": TEXT, "annotations": [FEVER]} | added
        sizes = {"a": 2, "b": 0, "c": 1}
        projects = [{"name": name, "documents": [document] * sizes[name]} for name in sizes]
        return {"version": 3, "projects": projects}

    arguments = save("a.json", json.dumps(export(), indent=indent)), "--entities", "annotations"
    first, _, _ = annotate(*arguments)
    assert first["annotations"][0]["negated"]
    run("annotate", *arguments, "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == export(**first)
    assert "3 of 3 texts" in run("summary", "out.json", *arguments[1:]).out


@pytest.mark.parametrize(
    "start", ['{"meta": {\n"site": "a"},\n', '{"id": 1,\n', '{"all": [\n{"a": 1}\n],\n']
)
def test_an_object_may_begin_on_its_first_line_and_go_on(annotate, save, start):
    assert texts(annotate(save("a.json", start + '"text": "No."}\n'))) == ["No."]


def test_a_first_line_that_is_cut_short_spoils_only_itself(annotate, save):
    name = save("a.jsonl", '{"text": \n' + '{"text": "No."}\n' * 2)
    bad, *good = annotate(name, "--on-error", "record")
    assert "a.jsonl:1: invalid JSON" in bad["error"] and texts(good) == ["No.", "No."]


def test_a_byte_order_mark_outranks_the_encoding(annotate, save):
    names = save("a.csv", "\ufefftext\nNo café."), save("b.txt", "No café.".encode("cp1252"))
    assert texts(annotate(*names, "--encoding", "cp1252")) == ["No café."] * 2


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", "1,Jane Roe is ill\n2,Fine\n"),
        ("a.csv", "Roe,Roe,text\n1,2,3\n"),
        ("a.jsonl", [{"text": "", "by": 1}, {"text": "", "by": "Roe"}]),
        ("a.gz", b"\x1f\x8b\x08\0\0\0\0\0\0\3\3\0\0\0\0\0\0\0\0\0Ro"),
    ],
)
def test_a_message_names_the_place_and_none_of_the_text(run, save, name, content):
    assert "Ro" not in run("annotate", save(name, content), "-o", "out.parquet", fails=True)


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_a_full_temporary_folder_is_named(run, save, monkeypatch, output):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: open("/dev/full", "w+b"))  # noqa: SIM115
    error = run("annotate", save("a.txt", "No."), "-o", output, fails=True)
    assert f"temporary folder {tempfile.gettempdir()}: {os.strerror(errno.ENOSPC)}" in error
    assert os.listdir() == ["a.txt"]


@pytest.mark.parametrize("to", ["csv", "tsv", "jsonl", "json", "starsem", "graph", "marked"])
@pytest.mark.parametrize("is_named", [False, True])
def test_no_escape_code_reaches_a_terminal(save, monkeypatch, to, is_named):
    screen, terminal = pty.openpty()
    output = os.ttyname(terminal) if is_named else "-"
    with open(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        assert not main(
            ["annotate", save("a.txt", "No \x1b[2Jflu \x9b."), "--to", to, "-o", output]
        )
        print("END", flush=True)
        shown = b""
        while b"END" not in shown:
            shown += os.read(screen, 1 << 16)
    os.close(screen)
    assert b"flu" in shown and not {"\x1b", "\x9b"} & set(shown.decode())


@pytest.mark.parametrize("identifier", ["A1", "Ann", "1"])
@pytest.mark.parametrize(
    "name, delimiter, text",
    [("a.csv", ",", "Meds\naspirin,statin"), ("a.tsv", "\t", "Review\nFever\tNo\nCough\tYes")],
)
def test_a_cell_may_hold_a_little_table(annotate, save, identifier, name, delimiter, text):
    content = f'id{delimiter}text\n{identifier}{delimiter}"{text}"\n'
    assert texts(annotate(save(name, content))) == [text]


def test_ids_that_pandas_saved_as_a_range_are_kept(annotate, run, without_ray):
    for name, first in ("a.parquet", 101), ("b.parquet", 204):
        ids = pandas.RangeIndex(first, first + 3, name="id")
        pandas.DataFrame({"text": [TEXT] * 3}, ids).to_parquet(name)
    expected = [101, 102, 103, 204, 205, 206]
    assert [answer["id"] for answer in annotate("a.parquet", "b.parquet")] == expected
    run("annotate", "a.parquet", "b.parquet", "-o", "out.parquet")
    run("bulk", "a.parquet", "b.parquet", "-o", "job", "--shard-size", 2)
    for output in "out.parquet", "job":
        assert list(pandas.read_parquet(output).index) == expected


def test_own_keys_named_like_ours_are_set_aside(annotate, save):
    record = {"text": TEXT, "negations": "reviewed", "speculations": 3, "tokens": 6}
    [answer] = annotate(save("a.jsonl", [record]))
    assert [answer[f"input_{key}"] for key in list(record)[1:]] == ["reviewed", 3, 6]


def test_a_correction_survives_without_its_stale_cues(annotate, save):
    [first] = annotate(save("a.jsonl", [{"text": TEXT, "ents": [FEVER]}]), "--entities", "ents")
    first["ents"][0] |= {"negated": False, "cues": {}}
    [entity] = annotate(save("b.jsonl", [first]), "--entities", "ents")[0]["ents"]
    assert (entity["negated"], entity["corrected"]) == (False, ["negated"])


def test_medcattrainers_offsets_are_checked(run, save):
    entity = {"cui": "C1", "value": "fever", "start": 2, "end": 7}
    name = save("a.jsonl", [{"text": TEXT, "ents": [entity]}])
    assert "covers other words" in run("annotate", name, "--entities", "ents", fails=True)


def test_labels_alone_do_not_make_offsets_utf16(annotate, save):
    record = {"text": "😀" * 12 + TEXT, "ents": [{"start": 27, "end": 32, "labels": ["a"]}]}
    [answer] = annotate(save("a.jsonl", [record]), "--entities", "ents")
    assert answer["ents"][0]["negated"] is True
