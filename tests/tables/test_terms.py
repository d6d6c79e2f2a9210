"""--terms in annotate, bulk and summary."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas
import pyarrow.parquet
import pytest

from negation_parsing.documents.terms import LONG_LIST
from negation_parsing.inference.term_files import read_terms

TABLE = "concept,term\nfever,pyrexia\nSjögren,sicca\nfever,high temperature\n"
SYNONYMS = {"fever": ["pyrexia", "high temperature", "fever"], "Sjögren": ["sicca", "Sjögren"]}
NOTES = [{"id": 1, "text": "No pyrexia. Earlier sicca."}, {"id": 2, "text": "Fever. No fever."}]


@pytest.fixture
def job(save):
    return save("notes.jsonl", NOTES), "--terms", save("terms.csv", TABLE)


def rows_of(name):
    return list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", ";").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        "Study terms,\n\n" + TABLE.replace("concept,term", "Concept, TERM") + ",\n\n",
        "term,note,concept\npyrexia,,fever\nsicca,dry,Sjögren\nhigh temperature,,Fever\n",
        'concept,synonyms\nfever,"pyrexia; high temperature"\nSjögren,sicca\n',
        "concept,term 1,Abbreviation,term 2\nfever,pyrexia,high temperature,\nSjögren,sicca,,\n",
    ],
)
def test_a_table_as_people_save_it(save, content):
    assert read_terms(save("terms.csv", content), print).synonyms == SYNONYMS


def test_a_workbook(run, job):
    workbook = openpyxl.Workbook()
    for row in [["Study terms"], [], *csv.reader(TABLE.splitlines())]:
        workbook.active.append(row)
    workbook.create_sheet()
    workbook.save("terms.xlsx")
    assert read_terms("terms.xlsx", print).synonyms == SYNONYMS
    workbook.create_sheet().append(["cough"])
    workbook.save("terms.xlsx")
    assert "several sheets" in run("annotate", *job[:2], "terms.xlsx", fails=True)


@pytest.mark.parametrize(
    "header", ["", "Term\n", "concept\n", "# Terms, synonyms\n", "Signs\n\nterms\n"]
)
def test_a_term_a_line(save, header):
    name = save("terms.csv", header + '1. fever # hot\n\n"pain, chronic"\nMg\nMG\nterm\n')
    assert list(read_terms(name, print).synonyms) == ["fever", "pain, chronic", "Mg", "MG", "term"]


@pytest.mark.parametrize(
    "content, cause",
    [
        ("fever,secret\ncough,tussis\n", ":1: this line seems to have several columns"),
        ("group,term\na,secret\n", ":2: this table has several columns, but none of concepts"),
        ("concept,term\nfever,a\n,secret\n", ":3: this term has no concept"),
        ('concept,term\nfever,"secret; b"\n', ":2: this cell seems to hold several terms"),
        ("concept,term\nfever,secret,b\n", ":2: this row has 3 cells"),
        ("fever\nsecret*\n", ":2: a term cannot have a wildcard"),
        ("fever\n???\n", ":2: a term needs a letter"),
        ('{"fever": ["secret"]}', "not read from JSON"),
        ("term\n", "no terms"),
    ],
)
def test_an_ambiguous_file_gets_its_cause(run, job, save, content, cause):
    message = run("annotate", *job[:2], save("bad.csv", content), fails=True)
    assert cause in message and "secret" not in message


def test_each_verdict_comes_with_its_mentions(annotate, job):
    first, second = (record["findings"] for record in annotate(*job))
    assert [each["verdict"] for each in first.values()] == ["absent", "past"]
    assert second["Sjögren"] == {"verdict": "unmentioned", "mentions": []}
    assert [each["verdict"] for each in second["fever"]["mentions"]] == ["present", "absent"]
    [mention] = first["fever"]["mentions"]
    assert (mention["text"], mention["scores"]["negated"]) == ("pyrexia", 0.75)
    assert mention["cues"] == {"negated": [{"start": 0, "end": 2, "text": "No"}]}


def test_the_csv_is_a_cohort_table(run, job, save):
    save("notes.jsonl", [*NOTES, {"id": 3, "fever": "?"}])
    run("annotate", *job, "--on-error", "record", "-o", "out.csv")
    header, *rows = rows_of("out.csv")
    assert header == ["record", "id", "input_fever", "fever", "Sjögren", "error", "text"]
    assert [row[3:5] for row in rows] == [["absent", "past"], ["present", "unmentioned"], ["", ""]]
    assert [bool(row[5]) for row in rows] == [False, False, True]


def test_a_users_own_findings_are_kept(run, annotate, job, save):
    options = save("reports.csv", "findings\nNo fever.\n"), *job[1:], "--text-column", "findings"
    [record] = annotate(*options)
    assert record["input_findings"] == "No fever." and "fever" in record["findings"]
    run("annotate", *options, "-o", "out.csv")
    assert rows_of("out.csv")[1] == ["1", "absent", "unmentioned", "No fever."]
    assert annotate(save("again.jsonl", [record]), *options[1:]) == [record]
    run("annotate", save("upper.csv", "TEXT\nNo fever.\n"), *job[1:], "-o", "out.csv")
    assert rows_of("out.csv")[0] == ["record", "fever", "Sjögren", "TEXT"]


def test_a_corrected_mention_survives_and_decides_the_verdict(run, annotate, job, save):
    records = annotate(*job)
    assert annotate(save("again.jsonl", records), *job[1:]) == records
    records[0]["findings"]["fever"]["mentions"][0]["negated"] = False
    again = save("again.jsonl", records), *job[1:]
    assert annotate(*again)[0]["findings"]["fever"]["verdict"] == "present"
    assert json.loads(run("summary", *again, "--json").out)["concepts"]["fever"]["present"] == 2


def test_no_verdict_goes_stale(annotate, job, save):
    options = save("again.jsonl", annotate(*job)), "--barred-cues", save("barred.txt", "no")
    assert annotate(*options)[0]["findings"]["fever"]["verdict"] == "present"


def test_a_review_follows_its_mention_to_a_renamed_concept(run, annotate, job, save):
    records = annotate(*job)
    records[0]["findings"]["fever"]["mentions"][0] |= {"negated": False, "reviewed": ["negated"]}
    name = save("labels.jsonl", records)
    again = annotate(name, "--terms", save("new.txt", "Pyrexia\nearlier\n"))
    assert again[0]["findings"]["Pyrexia"]["verdict"] == "present"
    scores = run("score", save("again.jsonl", again), "--entities", "findings", "--json")
    assert json.loads(scores.out)["entities"] == 1
    assert [row["phrase"] for row in json.loads(run("summary", name, "--json").out)["top"]] == [
        "fever"
    ]


@pytest.mark.parametrize("others", [0, LONG_LIST])
def test_bulk_and_parquet_give_annotates_verdicts(run, annotate, job, save, without_ray, others):
    save("terms.csv", TABLE + "".join(f"sign {number},\n" for number in range(others)))
    expected = annotate(*job)
    assert len(expected[1]["findings"]) == (1 if others else 2)
    run("bulk", *job, "-o", "parts")
    assert [
        *map(json.loads, Path("parts/part-00000000.jsonl").read_bytes().splitlines())
    ] == expected
    run("bulk", *job, "-o", "parts.parquet", "--shard-size", 1)
    stored = pyarrow.parquet.read_table("parts.parquet")["findings"].to_pylist()
    assert [dict(each)["fever"]["verdict"] for each in stored] == ["absent", "present"]
    run("annotate", *job, "-o", "out.csv")
    assert rows_of("out.csv")[2][2:4] == ["present", "unmentioned"]
    save("terms.csv", "cough\n")
    assert "differs in its options" in run("bulk", *job, "-o", "parts", fails=True)


def test_summary_counts_verdicts(run, job):
    run("annotate", job[0], "-o", "out.parquet")
    table = run("summary", *job, "-o", "chart.svg").out
    assert table == run("summary", "out.parquet", *job[1:], "-o", "counts.csv").out
    counts = pandas.read_csv("counts.csv", index_col="concept")
    assert counts.loc["fever"].tolist() == [1, 0, 0, 1, 0, 0, 0]
    assert counts.loc["Sjögren", ["past", "unmentioned"]].tolist() == [1, 1]
    bars = [group.findall("{*}rect") for group in ElementTree.parse("chart.svg").findall("{*}g")]
    assert list(map(len, bars)) == [2, 1]


def test_mistakes(run, job):
    for options, cause in [
        (["--to", "marked"], "--terms needs JSON Lines"),
        (["--to", "csv", "--entities", "ents"], "write JSON Lines for both"),
        (["-o", "terms.csv"], "would overwrite"),
    ]:
        assert cause in run("annotate", *job, *options, fails=True)
