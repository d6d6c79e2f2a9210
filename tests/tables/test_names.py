"""What the names on a command line stand for, and which of them may be overwritten."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from negation_parsing.inference.model_names import split_model


def test_the_model_may_be_left_out(annotate, save, models):
    names = save("a.txt", "No."), save("notes/export.json", '{"text": "No."}')[:5]
    assert ["speculations" in answer for answer in annotate(*names)] == [True, True]
    assert "speculations" in annotate("notes")[0]
    named = annotate(models / "negation", "--batch-size", 1, *names)
    assert ["speculations" in answer for answer in named] == [False, False]


def test_archives_runs_and_damaged_models_are_models(save):
    with tarfile.open("unnamed", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo("config.json"), io.BytesIO())
    for name in "run/model.tar.gz", "half/config.json", "half/vocabulary/labels.txt":
        save(name, "cut short")
    for name in "unnamed", "run", "run/model.tar.gz", "half":
        assert split_model([name, "a.txt"]) == (name, ["a.txt"])


@pytest.mark.parametrize("command", [["annotate"], ["summary"], ["bulk", "-o", "out"]])
def test_a_mistyped_model_is_an_error(run, save, command):
    error = run(*command, "runs/fsat", save("a.jsonl", [{"text": "No."}]), fails=True)
    assert "runs/fsat: no such model archive or folder" in error


@pytest.mark.parametrize(
    "name, output",
    [
        ("notes", "notes/b.txt"),
        ("notes", "notes/gold.jsonl"),
        ("notes", "notes/r.csv"),
        ("notes", "link"),
        ("notes/r.csv", "notes/../notes/r.csv"),
        ("corpus/dev.txt", "corpus/dev.txt"),
        ("corpus#dev", "corpus/dev.txt"),
        ("notes", "cues.txt"),
    ],
)
def test_an_input_is_never_overwritten(run, save, root, name, output):
    shutil.copytree(root / "fixtures/sample", "corpus")
    gold = {"text": "No.", "negations": [{"cue": [{"start": 0, "end": 2}]}]}
    save("notes/gold.jsonl", [gold])
    save("notes/r.csv", "text\nNo.")
    os.link(save("notes/b.txt", "No."), "link")
    cues = save("cues.txt", "nil")
    before = Path(output).read_bytes()
    assert "would overwrite" in run("annotate", name, "-o", output, "--cues", cues, fails=True)
    assert Path(output).read_bytes() == before


@pytest.mark.parametrize("command", ["annotate", "summary", "bulk"])
@pytest.mark.parametrize("output", ["notes/gold.json", "notes/new/out.json", "link/out.json"])
def test_no_output_goes_into_an_input_folder(run, save, command, output):
    gold = save("notes/gold.json", [{"text": "Fine.", "negations": []}])
    before = Path(gold).read_bytes()
    os.symlink("notes", "link")
    assert "inside the input folder notes" in run(command, "notes", "-o", output, fails=True)
    assert os.listdir("notes") == ["gold.json"] and Path(gold).read_bytes() == before


def test_the_shell_cannot_send_the_output_into_an_input_folder(save):
    save("notes/a.txt", "No.")
    with open("notes/out.jsonl", "w") as redirected:
        command = [sys.executable, "-m", "negation_parsing", "annotate", "notes"]
        result = subprocess.run(command, stdout=redirected, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "inside the input folder notes" in result.stderr
    assert not Path("notes/out.jsonl").read_bytes()


@pytest.mark.parametrize("note", ["a.txt", "notes1.txt", "z/z/z.md", "r.csv"])
def test_a_corpus_among_notes_is_refused(run, save, root, note):
    shutil.copytree(root / "fixtures/sample", "in")
    save(f"in/{note}", "text\nNo cough.")
    assert f"mixes a corpus (dev.txt) with other texts ({note})" in run(
        "annotate", "in", fails=True
    )


def test_a_brat_corpus_may_have_types_of_its_own(annotate, save):
    save("in/a.txt", "Nil else.")
    save("in/a.ann", "T1\tMaybe 0 3\tNil\n")
    (answer,) = annotate("in", "--brat-types", "Maybe=irony")
    assert answer["other_phenomena"]["irony"][0]["cue"][0]["text"] == "Nil"


@pytest.mark.parametrize("command", ["annotate", "summary", "view"])
def test_a_file_of_brat_types_is_read_and_never_replaced(run, save, command):
    save("in/a.txt", "Nil else.")
    save("in/a.ann", "T1\tNegMark 0 3\tNil\n")
    types = "--brat-types", save("types.json", '{"NegMark": "negation"}')
    assert "--brat-types" in run(command, "in", "-o", "out.json", fails=True)
    run(command, "in", *types, "-o", "out.json")
    assert "would overwrite" in run(command, "in", *types, "-o", "types.json", fails=True)


def test_what_a_corpus_format_cannot_hold_is_counted(run, save):
    note = save("a.txt", "No fever. Not sad. Possible flu.")
    said = run("annotate", note, "--to", "starsem").err
    assert "left out 2 targets, 1 speculations; JSON Lines keeps them" in said
    assert "left out" not in run("annotate", note, "--to", "jsonl").err


def test_litter_and_pipes_in_a_folder_are_skipped_with_a_note(run, save):
    litter = ["Thumbs.db", "desktop.ini", "a.txt~", "~$a.docx"]
    for name in "a.txt", *litter:
        save(f"in/{name}", "No.")
    os.mkfifo("in/pipe")
    output = run("annotate", "in")
    assert output.out.count("\n") == 1
    assert all(f"left out in/{name}," in output.err for name in [*litter, "pipe"])


def test_annotating_a_pipe_imports_nothing_heavy():
    heavy = {"pandas", "pyarrow", "lxml", "requests", "tqdm", "torch", "negation_parsing.corpora"}
    code = f"import sys, negation_parsing.cli.annotate; print(sys.modules.keys() & {heavy})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
