"""The best recipe's commands, on a tiny encoder and the sample in each corpus's place."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import negation_parsing
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score
from negation_parsing.scoring.breakdown import ERROR_KINDS


@pytest.fixture(scope="module")
def run(root, tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("best")
    for corpus in (
        "starsem-st-2012-data/cd-sco/corpus",
        "bioscope/abstracts.xml",
        "bioscope/full_papers.xml",
        "SFU_Review_Corpus_Negation_Speculation",
    ):
        shutil.copytree(root / "fixtures/sample", folder / corpus)
    overrides = {
        "model.encoder.model_name": str(tiny_encoder),
        "model.scorer.hidden_dim": 32,
        "model.bfloat16": False,
        "trainer.num_epochs": 1,
        "trainer.no_grad": [],
        "trainer.optimizer.parameter_groups": [],
        "trainer.optimizer.lr": 4e-3,
    }

    def run(script, *arguments):
        command = [sys.executable, f"benchmarks/{script}.py", *arguments, "--runs", folder / "runs"]
        command += ["--overrides", json.dumps(overrides)]
        if script == "best":
            command += ["--results", folder / "results"]
        environment = os.environ | {"NEGATION_DATA": str(folder)}
        result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr[-3000:]
        return result.stdout

    run.folder = folder
    return run


def test_the_cost_comes_before_any_work(run):
    before = sorted(run.folder.rglob("*"))
    assert "minutes" in run("build_model", "--cost")
    assert sorted(run.folder.rglob("*")) == before


def test_one_command_builds_the_model_and_its_card_and_a_second_trains_nothing(run):
    run("build_model", "--no-download")
    output = run.folder / "runs/model"
    assert negation_parsing.load(output)("He did not go.").negations
    card = (output / "MODEL_CARD.md").read_text()
    assert all(word in card for word in ("| SFU Review |", "research use", "## Known failures"))
    archives = {path: path.stat().st_mtime_ns for path in run.folder.glob("runs/*/model.tar.gz")}
    (output / "MODEL_CARD.md").unlink()
    run("build_model", "--no-download")
    assert (output / "MODEL_CARD.md").read_text() == card
    assert [path.stat().st_mtime_ns for path in archives] == list(archives.values())
    assert len(archives) == 2
    output.with_suffix(".sha256").write_text("of other weights")
    with pytest.raises(AssertionError, match="export of other weights"):
        run("build_model", "--no-download")


def test_one_model_records_each_of_its_rows(run, root):
    run("best", "--only", "hybrid_conandoyle_seed1")
    plain, given = (
        json.loads((run.folder / f"results/best_{row}_seed1/run.json").read_text())
        for row in ("conandoyle", "sherlock_gold_cues")
    )
    assert (plain["gold_cues"], given["gold_cues"]) == (False, True)
    assert given["test"]["cue_f1"] == given["dev"]["cue_f1"] == 100 > plain["test"]["cue_f1"] > 0
    assert plain["pretraining"]["settings"]["dataset_reader"]["scheme"] == "sherlock"
    model = negation_parsing.load(run.folder / "runs/hybrid_conandoyle_seed1")
    dev = read_corpus(root / "fixtures/sample#dev")
    scores = score(dev, list(model.annotate_sentences(dev)), as_published=True)
    assert plain["dev_measure"] == scores.figures["scope_level_a"]["full_negation_no_punct"]["f1"]
    assert "hybrid_conandoyle_seed1: recorded" in run("best", "--list")


def test_the_ablation_records_dev_alone(run):
    run("best", "--ablation", "--only", "parser_sfu_seed1")
    recorded = json.loads((run.folder / "results/ablation/parser_sfu_seed1.json").read_text())
    assert set(recorded["rows"]["sfu"]) == {"dev", "dev_measure"} and "pretraining" not in recorded


def test_the_error_table_has_every_kind_of_error(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks")
    from best_scores import _ERRORS

    assert sorted(sum(_ERRORS.values(), ())) == sorted(ERROR_KINDS)
