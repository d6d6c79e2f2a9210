"""The Norwegian and Spanish jobs, on a tiny encoder that learns each format's fixture by heart."""

import json
import shutil

import pytest

from benchmarks import __main__ as runner
from benchmarks import recorded_runs
from benchmarks.tables.command import TABLES
from negation_parsing.common.files import RUNS_VARIABLE
from negation_parsing.scoring import score
from negation_parsing.training.recipes import runs


@pytest.fixture
def data(root, results, tmp_path, monkeypatch):
    folder = tmp_path / "data"
    for corpus in "norec_neg", "nerubios":
        shutil.copytree(root / "fixtures/formats" / corpus, folder / corpus)
        [train] = folder.glob(f"{corpus}/*/*_train.json")
        for split in "dev", "test":
            shutil.copy(train, train.with_name(train.name.replace("train", split)))
    monkeypatch.setenv("NEGATION_DATA", str(folder))
    monkeypatch.setenv("NEGATION_RESULTS", str(results))
    monkeypatch.setenv(RUNS_VARIABLE, "runs")
    monkeypatch.chdir(root)
    return folder


@pytest.fixture
def run_job(allennlp, tiny_encoder, data, results, tmp_path, monkeypatch):
    def train(config, overrides, folder):
        """In place of `runs.train`, which has its own tests and starts a new interpreter."""
        allennlp("train", config, "-s", folder, "-o", json.dumps(overrides))
        return {}

    def run(jobs, name, corpus):
        overrides = {
            # The forked trainer does not see this test's environment.
            "train_data_path": f"{data / corpus}#train",
            "validation_data_path": f"{data / corpus}#dev",
            "model.encoder.model_name": str(tiny_encoder),
            "model.scorer.hidden_dim": 32,
            "model.bfloat16": False,
            "data_loader.batches_per_epoch": 30,
            "trainer.num_epochs": 2,
            "trainer.no_grad": [],
            "trainer.optimizer.parameter_groups": [],
            "trainer.optimizer.lr": 6e-3,
        }
        options = ["--runs", str(tmp_path / "weights"), "--overrides", json.dumps(overrides)]
        runner.main(["run", jobs, "--only", name, *options])

    monkeypatch.setattr(runs, "train", train)
    return run


def test_a_spanish_run_rebuilds_rescores_and_enters_the_tables(run_job, data, results):
    run_job("languages", "best_nerubios_seed1", "nerubios")
    run = recorded_runs.read_run(results / "best_nerubios_seed1")
    rebuilt = results / "rebuilt.jsonl"
    runner.main(["rebuild", "best_nerubios_seed1", str(rebuilt)])
    runner.main(["language-scores", "--record"])
    table = TABLES["languages"]()
    for phenomenon, prefix, title in (
        ("negation", "", "negation"),
        ("speculation", "speculation_", "uncertainty"),
    ):
        scores = score(data / "nerubios#test", rebuilt, suite="flat", phenomenon=phenomenon)
        f1, key = scores.figures["spans"]["scope"]["f1"], f"{prefix}flat_scope_f1"
        assert f1 == run["test"][key] == run["dev"][key] > 0
        assert f"| {title} scopes | {f1:.2f} | **{f1:.2f}** |" in table
    assert "| full negation | – | not run |" in table
    assert f"| not run | {run['dev']['flat_cue_f1']:.2f} |" in TABLES["transfer"]()


def test_a_transfer_run_needs_no_test_split(run_job, data, results):
    (data / "norec_neg/data/negation_test.json").unlink()
    run_job("transfer", "transfer_minilm_norec_seed1", "norec_neg")
    [record] = results.glob("transfer/*.json")
    cue_f1 = json.loads(record.read_bytes())["dev"]["norec"]["cue_f1"]
    assert cue_f1 > 0
    assert f"MiniLM | the language alone | {cue_f1:.2f} |" in TABLES["transfer"]()
