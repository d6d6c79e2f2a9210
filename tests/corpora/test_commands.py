"""``stats`` and ``convert``."""

import json
import re
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.writing import WRITABLE_FORMATS


def test_stats(formats, run):
    assert json.loads(run("stats", formats / "starsem.txt", "--json").out) == {
        "format": "starsem",
        "sentences": 11,
        "tokens": 65,
        "longest_sentence": 8,
        "dropped_sentences": 0,
        "unlabelled_sentences": 0,
        "negation_sentences": 10,
        "negations": 11,
        "speculation_sentences": None,
        "speculations": None,
        "affixal_cues": 4,
        "multiword_cues": 2,
        "empty_scopes": 1,
        "events": 8,
    }


def test_stats_does_not_count_an_unlabelled_file_as_zero(formats, run):
    output = run("stats", formats / "unlabelled.txt")
    assert ["negations", "unlabelled"] in map(str.split, output.out.splitlines())
    assert "2 sentences are unlabelled" in output.err


def test_both_commands_report_dropped_sentences(formats, run):
    assert "dropped 4 sentences" in run("stats", formats / "sfu").err
    assert "dropped 4 sentences" in run("convert", formats / "sfu", "-").err


@pytest.mark.parametrize("route", list(product(WRITABLE_FORMATS, repeat=2)), ids="-".join)
@pytest.mark.parametrize("name", ["graph.conll", "bioscope.xml", "records.jsonl", "brat"])
def test_every_pair_of_formats(formats, run, tmp_path, name, route):
    def content(path):
        return [(sentence.tokens, Counter(sentence.negations)) for sentence in read_corpus(path)]

    run("convert", formats / name, tmp_path / "a", "--to", route[0])
    run("convert", tmp_path / "a", tmp_path / "b", "--to", route[1])
    assert content(tmp_path / "b") == content(formats / name)


@pytest.mark.parametrize("middle", ["jsonl", "brat"])
@pytest.mark.parametrize("name", ["starsem.txt", "unlabelled.txt", "sfu", "bioscope.xml"])
def test_span_formats_lose_nothing(formats, run, tmp_path, name, middle):
    run("convert", formats / name, tmp_path / "a", "--to", middle)
    assert read_corpus(tmp_path / "a").sentences == read_corpus(formats / name).sentences
    assert run("convert", tmp_path / "a", "-").out == run("convert", formats / name, "-").out


@pytest.mark.parametrize("target", ["jsonl", "brat"])
def test_cells_that_are_not_in_their_word(save, run, show, tmp_path, target):
    path = save("a.txt", "d 0 0 Tea _ _ _ _ tae _\nd 0 1 unfit _ _ _ un fat fit\n")
    output = run("convert", path, tmp_path / "b", "--to", target)
    assert "2 cells hold text that is not in their word" in output.err
    assert "a.txt:1, token 0" in output.err
    assert list(map(show, read_corpus(tmp_path / "b"))) == [["un | Tea fit | fit"]]


def test_losses_are_reported(formats, run):
    assert (
        "cannot hold 2 negations" in run("convert", formats / "starsem.txt", "-", "--to=graph").err
    )
    assert "left out 1 speculations" in run("convert", formats / "bioscope.xml", "-").err


def test_speculation_can_fill_the_columns(formats, run, show, tmp_path):
    run("convert", formats / "bioscope.xml", tmp_path / "a", "--phenomenon", "speculation")
    assert [shown for s in read_corpus(tmp_path / "a") for shown in show(s)] == ["may | not fade"]


def test_the_suffix_picks_json_lines(formats, run, tmp_path):
    run("convert", formats / "starsem.txt", tmp_path / "new/a.jsonl")
    assert read_corpus(tmp_path / "new/a.jsonl").format == "jsonl"


@pytest.mark.parametrize(
    "second, target, message",
    [
        ('{"text": "Unlabelled."}', "graph", "in.jsonl:2: this sentence is unlabelled"),
        ('{"text": "Unlabelled."}', "starsem", "in.jsonl:2: .*unlabelled"),
        (
            '{"tokens": ["New York"], "negations": []}',
            "starsem",
            "in.jsonl:2: .*cannot hold token 0",
        ),
        ('{"text": "\\ud83d", "negations": []}', "starsem", "lone surrogate"),
        ('{"text": "\\ud83d", "negations": []}', "brat", "lone surrogate"),
        ("{", "jsonl", "in.jsonl:2: invalid JSON"),
    ],
)
def test_a_failure_leaves_no_output(save, run, tmp_path, second, target, message):
    source = save("in.jsonl", '{"text": "Fine.", "negations": []}\n' + second)
    old = save("old", "as it was")
    for output in [tmp_path / "new", old][: 1 if target == "brat" else 2]:
        assert re.search(message, run("convert", source, output, "--to", target, fails=True).err)
    assert set(tmp_path.iterdir()) == {source, old}
    assert old.read_bytes() == b"as it was"


def test_brat_cannot_go_to_standard_output(formats, run):
    assert "is a folder" in run("convert", formats / "brat", "-", "--to", "brat", fails=True).err


def test_a_mistake_is_one_line_from_the_installed_command(cli, save):
    path = save("a.txt", "d 0 0 Go _ _ _ ***\nd 0 1\n")
    [message] = cli("stats", path, fails=True).stderr.splitlines()
    assert f"{path}:2: a row needs" in message


IMPORTS = """
import sys
from negation_parsing.cli import main

formats, out = sys.argv[1:]
for name in "starsem.txt", "graph.conll", "sfu":
    for target in "starsem", "graph", "jsonl", "brat":
        assert not main(["convert", f"{formats}/{name}", f"{out}/{name}{target}", "--to", target])
        assert not main(["stats", f"{out}/{name}{target}"])
assert not {"torch", "allennlp", "nltk", "requests"} & sys.modules.keys()
for name in "bioscope.xml", "records.jsonl", "brat":
    assert not main(["stats", f"{formats}/{name}"])
assert not {"torch", "allennlp"} & sys.modules.keys()
"""


def test_heavy_libraries_stay_unloaded(formats, tmp_path):
    result = subprocess.run([sys.executable, "-c", IMPORTS, formats, tmp_path], capture_output=True)
    assert result.returncode == 0, result.stderr
