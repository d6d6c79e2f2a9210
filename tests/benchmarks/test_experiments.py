import csv
import importlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from negation_parsing import Negation, Piece
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import Tally, add_up

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def benchmarks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


def runner(*arguments):
    command = [sys.executable, "benchmarks/experiments.py", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_the_thesis_set_covers_every_published_row(benchmarks):
    sets = benchmarks("experiment_sets")
    covered = set()
    for one in sets.ALL_EXPERIMENTS:
        assert (ROOT / one.config).is_file()
        if one.profile == "thesis":
            covered |= {(one.corpus, one.system, label) for label in (one.corpus, *one.other_tests)}
    with (ROOT / "benchmarks/published.csv").open() as stream:
        published = {
            (row["train"], row["system"], row["test"] + "_gold_cues" * (row["gold_cues"] == "yes"))
            for row in csv.DictReader(stream)
        }
    assert len(published) > 150 and published <= covered


def test_the_runner_skips_what_is_recorded_or_taken_and_goes_on_after_a_failure(tmp_path):
    shutil.copytree(
        ROOT / "benchmarks/results/sfu_minilm_seed1", tmp_path / "minilm_sfu_nested_seed1"
    )
    run = json.loads((tmp_path / "minilm_sfu_nested_seed1/run.json").read_text())
    (tmp_path / "minilm_sfu_nested_seed1/run.json").write_text(
        json.dumps(run | {"other_tests": {}})
    )
    (tmp_path / "conandoyle_nested_seed1").mkdir()
    (tmp_path / "conandoyle_nested_seed1/run.json").write_text(json.dumps(run))
    only = "--only", "minilm_sfu_nested_*", "conandoyle_nested_seed1", "conandoyle_negbert_seed1"
    with FileLock(tmp_path / "conandoyle_negbert_seed1.lock"):
        result = runner("cpu", *only, "--runs", tmp_path, "--results", tmp_path)
    assert result.stdout.splitlines() == [
        "conandoyle_nested_seed1: recorded",
        "conandoyle_negbert_seed1: another runner has it",
    ]
    assert result.returncode and "its weights are gone" in result.stderr


def test_the_runner_trains_the_parser_first_and_records_every_test(
    benchmarks, tiny_encoder, treebank, tmp_path, monkeypatch
):
    for corpus in benchmarks("experiment_sets").CORPORA.values():
        folder = Path(corpus.corpus.replace("$NEGATION_DATA", str(tmp_path)))
        folder.mkdir(parents=True, exist_ok=True)
        for split in "train", "dev", "test":
            shutil.copyfile(ROOT / "fixtures/formats/starsem.txt", folder / f"{split}.txt")
    (tmp_path / "UD_English-EWT").mkdir()
    for split in "train", "dev", "test":
        shutil.copyfile(treebank, tmp_path / f"UD_English-EWT/en-{split}.conllu")
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path))
    overrides = {
        "model.encoder": {"model_name": str(tiny_encoder)},
        "trainer.num_epochs": 1,
        "trainer.learning_rate_scheduler": None,
        "trainer.optimizer.lr": 4e-3,
    }
    name, results = "thesis_sfu_direct_ud_seed2", tmp_path / "results"
    result = runner(
        *("thesis", "--only", name, "--overrides", json.dumps(overrides)),
        *("--runs", tmp_path / "runs", "--results", results),
    )
    assert result.returncode == 0, result.stderr[-2000:]
    assert sorted(one.name for one in results.iterdir()) == [name, "thesis_ud_seed1"]
    recorded = benchmarks("recorded")
    assert "LAS" in recorded.read_run(results / "thesis_ud_seed1")["test"]
    run = recorded.read_run(results / name)
    assert run["seed"] == 2 and str(tmp_path / "runs") not in json.dumps(run)
    assert list(run["other_tests"]) == ["reannotated", "bioscope_abstracts", "bioscope_papers"]
    assert all(
        (results / name / recorded.predictions_file(one)).exists() for one in run["other_tests"]
    )


@pytest.mark.parametrize(
    "claim, low, high, expected",
    [
        ("higher", 0.1, 9, "confirms"),
        ("higher", -0.1, 9, "cannot tell"),
        ("higher", -9, -0.1, "contradicts"),
        ("steadier", 0.5, 9, "cannot tell"),
        ("steadier", 0.2, 0.9, "contradicts"),
        ("no higher", -9, 1.9, "confirms"),
        ("no higher", -1, 5, "cannot tell"),
        ("no higher", 1, 5, "contradicts"),
    ],
)
def test_an_interval_gives_the_verdict(benchmarks, claim, low, high, expected):
    assert benchmarks("findings").verdict(claim, low, high) == expected


def test_a_difference_is_paired_and_allows_for_the_seeds(benchmarks):
    significance = benchmarks("significance")
    gold = [Negation((Piece(0, "no"),))]

    def finding(share):
        counts = [thesis.sentence_counts(gold, gold * (n < share)) for n in range(100)]
        return Tally(counts, add_up(counts))

    better, worse = [[finding(100)]], [[finding(60), finding(60)]]

    def compare(these, those, deviation=0):
        seeds = significance.Spread(deviation, 8)
        return significance.difference(these, those, lambda t: thesis.columns(t)["cue_f1"], seeds)

    value, (low, high), p = compare(better, worse)
    assert value == 25 and 15 < low < value < high < 35 and p < 0.01
    assert compare(worse, worse) == (0, [0, 0], 1)
    low, high = compare(better, better, deviation=1).interval
    assert (-low, high) == pytest.approx([2.306 * 2**0.5] * 2, rel=0.15)


def test_steadiness_is_above_one_for_the_steadier_side(benchmarks):
    significance = benchmarks("significance")
    steady, wide = map(significance.pooled_spread, ([[1, 2, 3], [7, 8, 9], [5]], [[0, 4, 8]] * 2))
    ratio, ends = significance.steadiness(steady, wide)
    assert steady == (1, 4) and ratio == 4 and ends == pytest.approx([1.29, 12.4], abs=0.01)


def test_one_comparison_among_many_settles_nothing(benchmarks):
    overall = benchmarks("findings").overall
    assert overall(["confirms", "confirms", "not run"]) == "confirms"
    assert overall(["confirms", "cannot tell", "not run"]) == "cannot tell"
    assert overall(["confirms", "confirms", "contradicts"]) == "cannot tell"


def test_the_findings_rest_on_every_recorded_seed(benchmarks):
    findings = benchmarks("findings")
    stored = json.loads(findings.RESULT.read_text())["findings"]
    for title, comparisons in findings.FINDINGS.items():
        current = [[[f.name for f in seeds] for seeds in findings.runs_of(c)] for c in comparisons]
        assert [row["runs"] for row in stored[title]] == current, "run benchmarks/findings.py"


def test_the_posters_scores_are_those_of_every_recorded_seed(benchmarks, corpora):
    poster = benchmarks("poster")
    assert poster.measure() == poster.result_of("poster"), "run benchmarks/poster.py"


def test_a_record_without_published_scores_still_gives_them(benchmarks, corpora, tmp_path):
    folder = shutil.copytree(ROOT / "benchmarks/results/sfu_minilm_seed1", tmp_path / "run")
    run = json.loads((folder / "run.json").read_text())
    expected = run.pop("test_as_published")
    (folder / "run.json").write_text(json.dumps(run))
    assert benchmarks("recorded").scores_as_published(folder) == expected != run["test"]
