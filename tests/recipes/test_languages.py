import json
import shutil
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from tokenizers import Tokenizer

import negation_parsing
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score
from negation_parsing.training.recipes import runs


@pytest.fixture
def data(root, tmp_path, monkeypatch):
    """A few sentences stand in for each corpus."""
    for name in "norec_neg", "nerubios":
        shutil.copytree(root / "fixtures/formats" / name, tmp_path / "data" / name)
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path / "data"))
    # A build sets this, and the test must leave it as it was.
    monkeypatch.setenv("NEGATION_RUNS", "runs")
    return tmp_path / "data"


@pytest.fixture
def forked_training(allennlp, data, monkeypatch):
    """The build's own `allennlp train` command runs in a fork, which saves its slow imports."""

    def child(command):
        allennlp(*command[command.index("train") :], variables={"NEGATION_DATA": str(data)})
        process = SimpleNamespace(returncode=None)

        def wait(timeout):
            process.returncode = 0
            return 0

        process.wait = wait
        return nullcontext(process)

    monkeypatch.setattr(runs, "_child", child)


@pytest.mark.usefixtures("forked_training")
@pytest.mark.parametrize(
    "recipe, corpus, phenomena, headline, credit",
    [
        ("norwegian", "norec_neg", ("negation",), "Full negation", "Mæhlum"),
        ("spanish", "nerubios", ("negation", "speculation"), "Uncertainty cues", "Lima López"),
    ],
)
def test_a_recipe_builds_a_trimmed_model_and_a_rerun_repeats_nothing(
    data, tiny_encoder, tmp_path, capsys, recipe, corpus, phenomena, headline, credit
):
    # The model can learn its few sentences by heart, so these give it a score to report.
    (train,) = (data / corpus).glob("*/*_train.json")
    shutil.copy(train, train.with_name(train.name.replace("train", "test")))
    folder = tmp_path / "build"
    overrides = {
        "model.encoder.model_name": str(tiny_encoder),
        "model.bfloat16": False,
        "trainer.num_epochs": 1,
        "trainer.no_grad": [],
        "trainer.optimizer": {"type": "fused_adamw", "lr": 8e-3},
        "data_loader.batches_per_epoch": 60,
    }
    command = ["build-model", recipe, str(folder), "--no-download"]
    command += ["--overrides", json.dumps(overrides)]
    assert main(command) == 0
    output = capsys.readouterr().out
    assert output.index("GB of memory") < output.index("== Train")

    model = negation_parsing.load(folder / "model")
    assert model.phenomena == phenomena
    assert json.loads((folder / "model/export.json").read_bytes())["language"]["name"] == recipe
    scores = json.loads((folder / "model/scores.json").read_bytes())
    assert scores["pieces"] < Tokenizer.from_file(f"{tiny_encoder}/tokenizer.json").get_vocab_size()
    gold = read_corpus(f"{data / corpus}#test").sentences
    found = list(model.annotate_sentences(gold))
    figures = score(gold, found, suite=scores["suite"], phenomenon=phenomena[-1]).figures
    row = figures["rows"]["full_negation"] if recipe == "norwegian" else figures["spans"]["cue"]
    assert scores["f1"]["test"][headline] == row["f1"] > 0
    card = (folder / "model/MODEL_CARD.md").read_text("utf-8")
    assert f"| {row['f1']:.2f} |" in card and credit in card and "CC BY" in card
    assert "This build changed the recipe" in card and "Conneau" not in card

    weights = [*folder.glob("*/best.th"), folder / "model/encoder.weights"]
    before = [path.stat().st_mtime_ns for path in weights]
    assert main(command) == 0
    assert [path.stat().st_mtime_ns for path in weights] == before
    assert main(["build-model", "large", str(folder), "--no-download"]) != 0
    assert "name another folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--text", "notes"], "takes no --text"),
        (["--labels", "labels.xz"], "takes no --labels"),
        ([], "test split"),
    ],
)
def test_mistakes_show_before_any_training(data, tmp_path, capsys, options, cause):
    (data / "norec_neg/data/negation_test.json").unlink()
    assert main(["build-model", "norwegian", str(tmp_path / "build"), "--no-download", *options])
    output = capsys.readouterr()
    assert cause in output.err and "== Train" not in output.out
