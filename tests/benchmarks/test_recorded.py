import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import thesis

ROOT = Path(__file__).resolve().parents[2]
RUNS = sorted(path.parent.name for path in ROOT.glob("benchmarks/results/*/run.json"))


def script(name, *arguments, **options):
    command = [sys.executable, f"benchmarks/{name}.py", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


def assert_rebuilds_to_its_scores(folder, name, output):
    run = json.loads((folder / "run.json").read_text())
    gold = read_corpus(
        ROOT / run["corpus"] if "$" not in run["corpus"] else run["corpus"] + "#test"
    )
    gold = [sentence for sentence in gold if sentence.split == "test"]
    for phenomenon in run["phenomena"]:
        result = script("rebuild", name, output, "--phenomenon", phenomenon)
        assert result.returncode == 0, result.stderr
        counts = [
            thesis.sentence_counts(own.instances(phenomenon), rebuilt.negations)
            for own, rebuilt in zip(gold, read_corpus(output), strict=True)
        ]
        prefix = "" if phenomenon == "negation" else f"{phenomenon}_"
        for key, value in thesis.columns([sum(one) for one in zip(*counts, strict=True)]).items():
            assert run["test"][prefix + key] == value


@pytest.mark.parametrize("name", RUNS)
def test_recorded_predictions_give_the_recorded_scores(name, corpora, tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "NEGATION_DATA", str(corpora))
    assert_rebuilds_to_its_scores(ROOT / "benchmarks/results" / name, name, tmp_path / "out.txt")


def test_a_run_is_recorded_once(tiny_overrides, tmp_path):
    overrides = json.dumps(tiny_overrides | {"trainer.num_epochs": 2})
    arguments = "training_configs/quickstart.jsonnet", "--seed", 5, "--overrides", overrides
    arguments += "--runs", tmp_path / "runs", "--results", tmp_path
    result = script("run", *arguments)
    assert result.returncode == 0, result.stderr[-2000:]
    folder = tmp_path / "quickstart_seed5"
    assert json.loads((folder / "config.json").read_text())["pytorch_seed"] == 5
    assert_rebuilds_to_its_scores(folder, folder, tmp_path / "out.txt")
    assert "already recorded" in script("run", *arguments).stderr


def test_rebuild_names_the_runs_that_exist(tmp_path):
    result = script("rebuild", "nothing", tmp_path / "out.txt")
    assert result.returncode and RUNS[0] in result.stderr


def test_the_docs_tables_are_current():
    result = script("tables", "--check")
    assert result.returncode == 0, result.stderr
