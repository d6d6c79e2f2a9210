"""What `convert` and `rules` refuse to write, and what they say they left out."""

import json
import shutil
import subprocess
import sys

import pytest

from negation_parsing.corpora import read_corpus


def span(text, words):
    return [{"start": text.index(words), "end": text.index(words) + len(words), "text": words}]


@pytest.fixture
def corpus(formats, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(formats / "brat", "brat")
    (tmp_path / "c").mkdir()
    shutil.copy(formats / "starsem.txt", "c/dev.txt")
    (tmp_path / "t.mrg").write_text("(S (UH No))")
    (tmp_path / "link").hardlink_to("c/dev.txt")


@pytest.mark.parametrize("command", ["convert", "rules"])
@pytest.mark.parametrize(
    "name, output", [("c/dev.txt", "link"), ("c#dev", "c/dev.txt"), ("brat", "brat/tren.txt")]
)
def test_an_input_is_not_overwritten(corpus, run, tmp_path, command, name, output):
    before = (tmp_path / output).read_bytes()
    assert "would overwrite" in run(command, name, output, fails=True).err
    assert (tmp_path / output).read_bytes() == before


def test_trees_are_an_input_and_an_earlier_output_is_not(corpus, run):
    assert "would overwrite" in run("rules", "c#dev", "t.mrg", "--trees", "t.mrg", fails=True).err
    for _ in range(2):
        run("convert", "c#dev", "c/copy.jsonl")


@pytest.mark.parametrize("command", ["convert", "rules"])
@pytest.mark.parametrize("name", ["t.csv", "t.XLSX", "t.parquet", "t.jsonl.gz", "t.xml"])
def test_a_name_that_promises_another_format(corpus, run, tmp_path, command, name):
    assert "cannot be written as" in run(command, "c#dev", name, fails=True).err
    assert not (tmp_path / name).exists()


def test_a_folder_that_mixes_a_corpus_with_prose(corpus, run, save, tmp_path):
    save("c/notes1.txt", "No fever today.")
    assert "in no corpus format, such as c/notes1.txt" in run("stats", "c").err
    (tmp_path / "c/dev.txt").rename("c/z.txt")
    assert "mixes this with z.txt, which is starsem" in run("stats", "c", fails=True).err


def test_any_phenomenon_and_targets_are_kept_or_reported(run, save, tmp_path):
    text = "If so, no tea , not ever , never ."
    empty = {"scope": [], "event": []}
    record = {
        "text": text,
        "negations": [
            {"cue": span(text, "no"), **empty, "target": span(text, "tea")},
            {"cue": span(text, "not"), **empty, "target": []},
            {"cue": span(text, "never"), **empty},
        ],
        "other_phenomena": {"if_clause": [{"cue": span(text, "If"), **empty}], "irony": []},
    }
    source = save("a.jsonl", json.dumps(record))
    assert not run("convert", source, tmp_path / "brat", "--to", "brat").err
    assert "If_Clause" in (tmp_path / "brat/annotation.conf").read_text()
    assert json.loads((tmp_path / "brat/00001.json").read_text())["format_version"] == 2
    back = json.loads(run("convert", tmp_path / "brat", "-", "--to", "jsonl").out)
    assert {key: back[key] for key in record} == record

    counts = json.loads(run("stats", source, "--json").out)
    assert counts["other_phenomena"]["if_clause"] == {"sentences": 1, "instances": 1}
    assert "left out 2 targets, 1 if_clause instances" in run("convert", source, "-").err
    output = tmp_path / "if.txt"
    assert "left out 3 negations" in run("convert", source, output, "--phenomenon=if_clause").err
    assert read_corpus(output).sentences[0].negations[0].cue[0].text == "If"


def test_a_corpus_cannot_send_escape_codes_to_the_terminal(run, save, tmp_path):
    word = "a\x1b[2J\x9b2J"
    gold = save("gold.txt", f"d 0 0 no _ DT (NP* no _ _\nd 0 1 {word} _ NN *) _ _ _\n")
    explained = run("rules", gold, tmp_path / "system.txt", "--explain").err
    listed = run("errors", gold, tmp_path / "system.txt").out
    as_json = run("errors", gold, tmp_path / "system.txt", "--json").out
    for shown in explained, listed, as_json:
        assert "[2J" in shown
        assert not {"\x1b", "\x9b"} & set(shown)
    assert json.loads(as_json)["errors"][0]["tokens"] == ["no", word]


def test_recognising_a_format_imports_nothing_heavy(formats):
    code = (
        "import sys, pathlib; from negation_parsing.corpora.detection import detect_format;"
        "assert detect_format(pathlib.Path(sys.argv[1])) == 'bioscope';"
        "assert not {'lxml', 'nltk', 'numpy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, formats / "bioscope.xml"], check=True)
