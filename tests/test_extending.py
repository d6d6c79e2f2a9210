"""A format and a phenomenon from outside the package, made as the manual says."""

import json
import os
import re

import pytest

from negation_parsing.cli import main


@pytest.fixture(scope="module")
def examples(root):
    """The manual's first example in each language."""
    [page] = root.glob("docs/**/extending.md")
    return dict(reversed(re.findall(r"(?s)```(\w+)\n(.*?)```", page.read_text("utf-8"))))


def test_a_format_by_include_package(examples, cli, root, tmp_path):
    (tmp_path / "starred.py").write_text(examples["python"])
    gold, package = root / "fixtures/formats/brat", ("--include-package", "starred")
    converted = cli("convert", gold, "a.starred", *package, cwd=tmp_path)
    assert "speculations" in converted.stderr
    assert "*no " in (tmp_path / "a.starred").read_text()
    scored = cli("score", gold, "a.starred", "--json", *package, cwd=tmp_path)
    assert json.loads(scored.stdout)["extended"]["token_level"]["cue"]["precision"] == 100
    assert "no corpus format" in cli("stats", "a.starred", cwd=tmp_path, fails=True).stderr


def test_a_format_by_entry_point(examples, cli, tmp_path):
    (tmp_path / "starred.py").write_text(re.sub("@CorpusFormat.*\n", "", examples["python"]))
    metadata = tmp_path / "starred-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: starred\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[negation_parsing.formats]\nstars=starred:Starred")
    (tmp_path / "a.txt").write_text("%starred\nIt is *not .\n")
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    result = cli("stats", tmp_path / "a.txt", "--json", env=os.environ | {"PYTHONPATH": path})
    counts = json.loads(result.stdout)
    assert (counts["format"], counts["negations"]) == ("stars", 1)


def test_a_phenomenon_is_converted_trained_and_scored(
    examples, allennlp, cli, tiny_overrides, tmp_path
):
    gold, folder, run = tmp_path / "gold.jsonl", tmp_path / "brat", tmp_path / "run"
    without = json.dumps({"text": "It rains.", "other_phenomena": {"condition": []}})
    gold.write_text(f"{examples['json']}{without}\n" * 60)
    cli("convert", gold, folder, "--to", "brat")
    overrides = tiny_overrides | {
        "dataset_reader.phenomenon": "condition",
        "train_data_path": str(folder),
        "validation_data_path": str(gold),
        "trainer.validation_metric": "-loss",
    }
    allennlp("train", "training_configs/quickstart.jsonnet", "-s", run, "-o", json.dumps(overrides))
    predicted = tmp_path / "predicted.jsonl"
    # In this process, which has imported torch already.
    assert main(["annotate", str(run / "model.tar.gz"), str(gold), "-o", str(predicted)]) == 0
    scored = cli("score", gold, predicted, "--phenomenon", "condition", "--json")
    row = json.loads(scored.stdout)["extended"]["scope_level_a"]["full_negation"]
    assert (row["gold"], row["f1"]) == (60, 100)
