import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from negation_parsing import InputError
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import thesis

ROOT = Path(__file__).resolve().parents[2]
RUNS = sorted(path.parent.name for path in ROOT.glob("benchmarks/results/*/run.json"))


def script(name, *arguments, **options):
    command = [sys.executable, f"benchmarks/{name}.py", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)


def assert_scores(gold, predictions, phenomenon, test):
    prefix = "" if phenomenon == "negation" else f"{phenomenon}_"
    for key, as_published in ("test", False), ("test_as_published", True):
        counts = [
            thesis.sentence_counts(own.instances(phenomenon), found.negations, as_published)
            for own, found in zip(gold, predictions, strict=True)
        ]
        for name, value in thesis.columns([sum(one) for one in zip(*counts, strict=True)]).items():
            assert test[key][prefix + name] == value


@pytest.mark.parametrize("name", [name for name in RUNS if not re.match("(thesis_)?ud_", name)])
def test_recorded_predictions_give_the_recorded_scores(name, corpora, monkeypatch):
    monkeypatch.setenv("NEGATION_DATA", str(corpora))
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import recorded

    folder = recorded.RESULTS / name
    run = recorded.read_run(folder)
    assert run["phenomena"]
    for label, test in {"": run, **run.get("other_tests", {})}.items():
        gold = recorded.read_gold(test["corpus"], test.get("reannotated", False))
        for phenomenon in run["phenomena"]:
            assert_scores(
                gold, recorded.read_predictions(folder, phenomenon, label), phenomenon, test
            )


def test_a_run_is_recorded_once(tiny_overrides, tmp_path):
    overrides = json.dumps(tiny_overrides | {"trainer.num_epochs": 2})
    arguments = "training_configs/quickstart.jsonnet", "--seed", 5, "--overrides", overrides
    arguments += "--runs", tmp_path / "runs", "--results", tmp_path
    result = script("run", *arguments)
    assert result.returncode == 0, result.stderr[-2000:]
    folder = tmp_path / "quickstart_seed5"
    assert json.loads((folder / "config.json").read_text())["pytorch_seed"] == 5
    assert script("rebuild", folder, tmp_path / "out.txt").returncode == 0
    gold, rebuilt = read_corpus(ROOT / "fixtures/sample#test"), read_corpus(tmp_path / "out.txt")
    assert_scores(gold, rebuilt, "negation", json.loads((folder / "run.json").read_text()))
    assert "already recorded" in script("run", *arguments).stderr


def test_a_run_is_not_reused_once_its_config_has_changed(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from negation_parsing.recipes import runs as training_runs

    config, folder = tmp_path / "a.jsonnet", tmp_path / "run"
    monkeypatch.setattr(training_runs, "allennlp", lambda *_: ["mkdir", folder, "--"])
    monkeypatch.chdir(tmp_path)
    config.write_text("{epochs: 1}")
    first = training_runs.train(config, {}, folder)
    assert training_runs.train(config, {}, folder) == first
    config.write_text("{epochs: 2}")
    with pytest.raises(InputError, match="has changed"):
        training_runs.train(config, {}, folder)


def test_rebuild_names_the_runs_that_exist(tmp_path):
    result = script("rebuild", "nothing", tmp_path / "out.txt")
    assert result.returncode and RUNS[0] in result.stderr


def test_the_docs_tables_are_current():
    result = script("tables", "--check")
    assert result.returncode == 0, result.stderr


def test_a_commands_memory_leaves_out_the_benchmarks_own(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from processes import cost_of

    held = b"x" * (300 << 20)
    assert cost_of([sys.executable, "-c", "print('done')"]).peak_megabytes < len(held) >> 21
    with pytest.raises(SystemExit, match="broken"):
        cost_of([sys.executable, "-c", "raise OSError('bro' + 'ken')"])


def test_levers_that_only_save_time_keep_the_answers(archive):
    done = script("levers", archive, "--corpus", "fixtures/sample#dev", "--threads", 1, check=True)
    rows = {one["variant"]: one for one in json.loads(done.stdout)["rows"]}
    default = rows["the default"]
    assert default["scores"]["cue_f1"] > 0
    for variant in (
        "every row scored",
        "decoding cell by cell",
        "no tokenising while the encoder runs",
    ):
        assert rows[variant]["scores"] == default["scores"]
        assert rows[variant]["agreement"] == default["agreement"]


def test_the_headline_comes_from_the_predictions_and_beats_each_published_row(corpora, monkeypatch):
    monkeypatch.setenv("NEGATION_DATA", str(corpora))
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import best_scores

    rescored = best_scores.measure()
    assert rescored == json.loads((ROOT / "benchmarks/results/best.json").read_text())
    for name, row in best_scores.ROWS.items():
        assert rescored["rows"][name]["mean"] > row.published
