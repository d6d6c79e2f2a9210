import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from negation_parsing import Negation, Span
from negation_parsing.inference.summary.phrases import phrases_of

TEXTS = ["No fever, chills or cough. No FEVER.", "Not a fever but a cough.", "Earlier flu.", ""]
TOP = [("fever", 3, 2, "no"), ("chills", 1, 1, "no"), ("cough", 1, 1, "no")]


@pytest.fixture
def notes(save):
    return save("notes.jsonl", [{"text": text} for text in TEXTS])


@pytest.fixture
def top(run):
    def rows(*arguments):
        found = json.loads(run("summary", *arguments, "--json").out)["top"]
        return [tuple(value for value in row.values() if value is not None) for row in found]

    return rows


def test_raw_text_and_annotates_output_give_the_same_counts(run, top, notes, models):
    assert top(notes) == top(models / "every", notes) == TOP
    for output in "out.jsonl", "out.jsonl.gz", "out.parquet":
        run("annotate", notes, "-o", output)
    (models / "every/export.json").unlink()
    assert top("out.jsonl") == top("out.jsonl.gz") == top("out.parquet") == TOP
    assert top("out.jsonl", "--flag", "historical") == [("flu", 1, 1, "earlier")]


def test_the_table(run, notes):
    assert run("summary", notes, "--top", 2).out.splitlines() == [
        "Most often negated. Mentions: 5, in 2 of 4 texts. Different phrases: 3.",
        "",
        "phrase  mentions  texts  commonest cue",
        "fever          3      2  no",
        "chills         1      1  no",
    ]


def test_without_targets_it_counts_events_or_scopes(top, notes, models):
    assert [row[:2] for row in top(models / "negation", notes)] == [
        ("fever", 2),
        ("fever, chills or cough", 1),
    ]
    instance = Negation((), (Span(0, 8, "He came"),), (Span(3, 8, "came"),))
    assert phrases_of(instance, "He came") == ["came"]


@pytest.mark.parametrize(
    "target, phrases",
    [
        ("any Fever, chills, and/or a rash", ["fever", "chills", "rash"]),
        ("n/v/d", ["n", "v", "d"]),
        ("pressure of 120/80 or 1,000 cells", ["pressure of 120/80", "1,000 cells"]),
        ("- fever\r\n- chest pain\r\n2. rash", ["fever", "chest pain", "rash"]),
        (
            "sign that is worth a mention of any chest\npain",
            ["sign that is worth a mention of any chest pain"],
        ),
        ("(data shown)", ["data shown"]),
        ("pain or pain", ["pain"]),
    ],
)
def test_a_lists_items_count_separately(target, phrases):
    instance = Negation((), target=(Span(3, 3 + len(target), target),))
    assert phrases_of(instance, f"No {target}") == phrases


def test_a_bare_stem_is_no_finding(top, save):
    def affixal(text, cue, stem):
        cue, stem = ([{"start": (at := text.index(s)), "end": at + len(s)}] for s in (cue, stem))
        return {"text": text, "negations": [{"cue": cue, "target": stem}]}

    records = [affixal("unremarkable", "un", "remarkable"), affixal("pain-free", "free", "pain")]
    name = save("a.jsonl", records)
    assert [row[0] for row in top(name)] == ["pain"]
    assert [row[0] for row in top(name, "--stems")] == ["pain", "remarkable"]


def test_entities_are_counted_with_and_without_the_flag(run, top, save):
    texts = {"No cough.": 3, "A Cough.": 2, "Not cough.": 4}
    records = [
        {"text": text, "ents": [{"start": start, "end": start + 5}]}
        for text, start in texts.items()
    ]
    entities = "--entities", "ents"
    run("annotate", save("a.jsonl", records), *entities, "-o", "out.jsonl")
    assert top("a.jsonl", *entities) == top("out.jsonl", *entities) == [("cough", 2, 2, "no", 3)]


def test_a_corpus_is_counted_by_its_own_labels(run, root):
    output = run("summary", root / "fixtures/sample#dev", "--json")
    assert json.loads(output.out)["mentions"] > 10 and "packaged model" not in output.err


def test_bad_records_are_left_out_with_a_note(run, save):
    name = save("a.jsonl", [{"text": "No flu."}, {}])
    assert "a.jsonl:2" in run("summary", name, fails=True)
    run("annotate", name, "--on-error", "record", "-o", "out.jsonl")
    for arguments in ["out.jsonl"], [name, "--on-error", "record"]:
        output = run("summary", *arguments)
        assert "left out 1 bad" in output.err and "1 of 1 texts" in output.out


def test_the_charts_bars_are_in_proportion(run, notes):
    run("summary", notes, "-o", "chart.svg")
    groups = ElementTree.parse("chart.svg").findall("{*}g")
    assert [group.find("{*}text").text for group in groups] == ["fever", "chills", "cough"]
    widths = [float(group.find("{*}rect").get("width")) for group in groups]
    assert widths == pytest.approx([widths[0], widths[0] / 3, widths[0] / 3], abs=0.1)


def test_users_text_stays_text(run, save):
    name = save("a.txt", "No =<script>\x1b[2J\uffff\ud7ff")
    for output in "a.svg", "a.html", "a.csv":
        assert "\x1b" not in run("summary", name, "-o", output).out
    assert "=<script>" in ElementTree.parse("a.svg").find("{*}g/{*}title").text
    assert "<script" not in Path("a.html").read_text("utf-8")
    assert [*csv.reader(Path("a.csv").read_text("utf-8").splitlines())][1][0].startswith("'=<")


def test_nothing_to_count_is_no_error(run, save):
    assert "Mentions: 0" in run("summary", save("a.txt", "Fine."), "-o", "a.svg").out
    assert not ElementTree.parse("a.svg").findall("{*}g")


def test_mistakes(run, notes):
    run("annotate", notes, "-o", "out.csv")
    for arguments, message in [
        (["out.csv"], "give its JSON Lines or Parquet"),
        (["out.csv", "-o", "out.csv"], "would overwrite"),
        ([notes, "-o", "a.png"], "name a .svg"),
        ([notes, "--flag", "negatd"], "does not mark negatd"),
    ]:
        assert message in run("summary", *arguments, fails=True)
