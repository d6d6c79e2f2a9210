"""`negation-parsing rules`, and its page. The sentences are model-labelled."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

COLUMNS = """\
log 0 0 It it PRP (S(NP*) ***
log 0 1 blew blow VBD (VP*)) ***

log 1 0 At at IN (S(PP* _ _ _
log 1 1 dusk dusk NN (NP*)) _ dusk _
log 1 2 we we PRP (NP*) _ _ _
log 1 3 never never RB (ADVP*) never _ _
log 1 4 sail sail VBP (VP*) _ _ sail
log 1 5 . . . *) _ _ _
"""
NO_TREES = re.sub(r"\S*\*\S*(?= )", "_", COLUMNS)


def write(folder, name, text):
    (folder / name).write_text(text, "utf-8", newline="")
    return folder / name


def test_scopes_replace_those_of_the_file_and_events_go(cli, tmp_path):
    source = write(tmp_path, "in.txt", "\ufeff" + COLUMNS.replace("\n", "\r\n"))
    result = cli("rules", source, "-", "--explain")
    rows = [line.split("\t") for line in result.stdout.splitlines() if line]
    assert [row[:7] for row in rows] == [line.split()[:7] for line in COLUMNS.split("\n") if line]
    assert [" ".join(row[8:]) for row in rows[2:]] == ["_ _", "_ _", "we _", "_ _", "sail _", "_ _"]
    assert result.stderr == f"{source}:4\tnever\twe sail\trb-clause edge-punctuation leading-pp\n"


def test_the_original_rules_into_json_lines(cli, tmp_path):
    cli("rules", write(tmp_path, "in.txt", COLUMNS), tmp_path / "out.jsonl", "--rules", "Original")
    records = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    scopes = [
        [s["text"] for negation in r["negations"] for s in negation["scope"]] for r in records
    ]
    assert scopes == [[], ["At dusk we", "sail"]]


@pytest.mark.parametrize(
    "corpus, trees, message",
    [
        (NO_TREES, None, "in.txt:4: this sentence needs a tree, and the BLLIP parser is not"),
        (f"{NO_TREES}\n{COLUMNS}", None, "in.txt:4: this sentence has a cue but no tree; give"),
        (COLUMNS, "(S (PRP It) (VBD blew))", "in.txt:4: this sentence has a cue, but no tree in"),
        (COLUMNS, "\n(S (PRP It)", "trees.mrg:2: the tree that starts here lacks a )"),
        ("log 0 0 No no UH (INTJ*)\n", None, "in.txt:1: this sentence is unlabelled"),
    ],
    ids=["no column", "a gap in the column", "not in the file", "bad file", "no cues"],
)
def test_a_mistake_gets_one_message_and_leaves_the_output(
    cli, tmp_path, no_parser, corpus, trees, message
):
    output = write(tmp_path, "out.txt", "earlier")
    option = ["--trees", write(tmp_path, "trees.mrg", trees)] if trees else []
    result = cli(
        "rules", write(tmp_path, "in.txt", corpus), output, *option, fails=True, env=no_parser
    )
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert output.read_text("utf-8") == "earlier"


def test_the_examples_of_the_page_print_what_it_says(root, tmp_path, monkeypatch, capsys):
    page = (root / "docs/reference/scope-rules.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    result = subprocess.run(
        ["bash", "-ec", blocks["sh"]], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert result.stderr.split() == blocks["text"].split()
    exec(blocks["python"], {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", blocks["python"])
