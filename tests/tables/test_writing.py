import csv
import datetime
import gzip
import json
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from negation_parsing.corpora import read_corpus

RECORDS = [
    {"id": 1, "text": "Fine. Earlier flu but no cough. Possible cold."},
    {"id": 2, "text": "All well.", "tags": ["x"]},
]


def csv_rows(name, **options):
    with open(name, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **options))


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items() if inner is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("name, delimiter", [("out.csv", ","), ("OUT.TSV", "\t")])
def test_csv_has_a_row_for_each_instance_of_any_phenomenon(run, save, name, delimiter):
    run("annotate", save("a.jsonl", RECORDS), "-o", name)
    columns = "record", "id", "tags", "sentence", "phenomenon", "cue", "scope", "event", "target"
    assert [tuple(map(row.get, columns)) for row in csv_rows(name, delimiter=delimiter)] == [
        ("1", "1", "", "Earlier flu but no cough.", "historical", "Earlier", "flu", "", "flu"),
        ("1", "1", "", "Earlier flu but no cough.", "negation", "no", "cough", "", "cough"),
        ("1", "1", "", "Possible cold.", "speculation", "Possible", "cold", "", "cold"),
        ("2", "2", '["x"]', "", "", "", "", "", ""),
    ]
    assert Path(name).read_bytes().startswith(b"\xef\xbb\xbfrecord")


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "\0=1", "＝1"])
def test_no_cell_is_a_formula(run, save, text):
    record = {text: text, "loss": "-5.5", "text": f"{text} no {text}"}
    run("annotate", save("a.jsonl", [record]), "-o", "out.csv")
    (row,) = csv_rows("out.csv")
    assert row.pop("loss") == "-5.5" and row["text"] == "'" + record["text"].replace("\0", " ")
    assert not [cell for cell in [*row, *row.values()] if cell.strip().startswith(tuple("=+-@＝"))]


def test_csv_keeps_users_columns_and_errors_apart_from_ours(run, save):
    records = [{"text": "No \ud83d.", "cue": "mine", "error": "none: at all"}, {"cue": "bad"}]
    run("annotate", save("a.jsonl", records), "-o", "out.csv", "--on-error", "record")
    good, bad = csv_rows("out.csv")
    assert (good["input_cue"], good["cue"]) == ("mine", "No")
    assert (good["input_error"], good["error"]) == ("none: at all", "")
    assert bad["input_cue"] == "bad" and bad["error"].startswith("a.jsonl:2: expected")


def test_a_long_document_is_written_once(run, save):
    text = "There is no cough. " * 300
    run("annotate", save("a.txt", text), "-o", "out.csv")
    assert [row["text"] for row in csv_rows("out.csv")] == [text] + [""] * 299


@pytest.mark.parametrize(
    "name, options", [("a.jsonl", ()), ("a.csv", ()), ("a.txt", ("--to", "starsem"))]
)
def test_gzip_holds_the_same_bytes(run, save, name, options):
    for output in name, f"{name}.gz":
        run("annotate", save("in.jsonl", RECORDS), "-o", output, *options)
    assert gzip.decompress(Path(f"{name}.gz").read_bytes()) == Path(name).read_bytes() != b""


@pytest.mark.parametrize("group_size", [1, 10])
def test_parquet_holds_what_json_lines_does(annotate, run, save, monkeypatch, group_size):
    monkeypatch.setattr(
        "negation_parsing.inference.tables.parquet_writing._ROWS_PER_GROUP", group_size
    )
    irony = [{"cue": [{"start": 0, "end": 2, "text": "Oh"}], "scope": [], "event": []}]
    more = [{"text": "Oh no.", "other_phenomena": {"irony": irony}}, {"txt": "oops"}]
    arguments = save("a.jsonl", RECORDS + more), "--on-error", "record"
    run("annotate", *arguments, "-o", "out.parquet")
    written = pyarrow.parquet.read_table("out.parquet").to_pylist()
    assert without_nulls(written) == annotate(*arguments)
    assert written[0]["other_phenomena"]["historical"][0]["target"][0]["text"] == "flu"


def test_parquet_columns_keep_their_types(annotate, run):
    columns = {"day": [datetime.date(2020, 2, 29)], "n": pyarrow.array([1], "int8")}
    table = pyarrow.table(columns | {"raw": [float("nan")], "text": ["No."]})
    pyarrow.parquet.write_table(table, "a.parquet")
    run("annotate", "a.parquet", "-o", "out.parquet")
    assert pyarrow.parquet.read_table("out.parquet").select([*columns]) == table.select([*columns])
    assert annotate("out.parquet")[0].items() >= {"day": "2020-02-29", "raw": None}.items()


def test_no_records_give_an_empty_table(run, save):
    for output in "out.csv", "out.parquet":
        run("annotate", save("a.json", "[]"), "-o", output)
    assert "cue,scope,event" in Path("out.csv").read_text("utf-8") and not csv_rows("out.csv")
    assert pyarrow.parquet.read_table("out.parquet")["negations"].to_pylist() == []


def test_a_corpus_can_be_written_as_a_table(run, root):
    dev = root / "fixtures/sample#dev"
    run("annotate", dev, "-o", "out.csv")
    assert len({row["record"] for row in csv_rows("out.csv")}) == len(read_corpus(dev))


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["out.xlsx"], ".xlsx files cannot be written"),
        (["out.jsonl.bz2"], ".bz2 files cannot be written"),
        (["out", "--to", "xlsx"], "cannot write the format 'xlsx'; choose from jsonl, json, csv"),
        (["out.parquet.gz"], "cannot be written as gzip"),
        (["out.csv", "--to", "jsonl"], "this name promises csv, but --to is jsonl"),
        (["out.jsonl", "--to", "marked"], "this name promises jsonl"),
    ],
)
def test_no_format_is_written_under_anothers_name(run, save, arguments, message):
    assert message in run("annotate", save("a.txt", "No."), "-o", *arguments, fails=True)
    assert not Path(arguments[0]).exists()


@pytest.mark.parametrize("output", ["out.csv", "out.parquet", "out.jsonl.gz", "out.csv.gz"])
def test_a_bad_record_leaves_the_old_table(run, save, tmp_path, output):
    name = save("a.jsonl", [*RECORDS, {}])
    assert "a.jsonl:3" in run("annotate", name, "-o", save(output, "old"), fails=True)
    assert Path(output).read_bytes() == b"old" and len([*tmp_path.iterdir()]) == 2


@pytest.mark.parametrize("to", ["jsonl", "parquet"])
def test_bulk_agrees_with_annotate_and_keeps_partition_columns(annotate, run, without_ray, to):
    for site, record in zip(["a%20b", "007"], RECORDS, strict=True):
        Path(f"in/site={site}").mkdir(parents=True)
        table = pyarrow.Table.from_pylist([record])
        pyarrow.parquet.write_table(table, f"in/site={site}/part-0.parquet")
    run("bulk", "in", "-o", f"out.{to}")
    if to == "parquet":
        written = without_nulls(pyarrow.parquet.read_table("out.parquet").to_pylist())
    else:
        parts = sorted(Path("out.jsonl").glob("part-*"))
        written = [json.loads(part.read_bytes()) for part in parts]
    assert written == annotate("in")
    assert {record["id"]: record["site"] for record in written} == {1: "a b", 2: "007"}


@pytest.mark.parametrize(
    "name, content, output, message",
    [
        ("a.csv", "text\nNo.", "out", "CSV cannot be split"),
        ("a.json", '[{"text": "No."}]', "out", "a JSON array"),
        ("a.xlsx", b"PK\x03\x04", "out", "an Excel workbook"),
        ("a.jsonl", RECORDS, "out.csv", "bulk writes a folder"),
    ],
)
def test_bulk_says_what_it_cannot_do(run, save, name, content, output, message):
    assert message in run("bulk", save(name, content), "-o", output, fails=True)
