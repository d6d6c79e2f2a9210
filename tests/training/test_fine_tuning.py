"""Going on from an archive, through the real commands."""

import json
import shutil

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import load_archive

from negation_parsing import load, plugin  # noqa: F401

DATA = {"train": "fixtures/sample#dev", "dev": "fixtures/sample#dev"}
TEXT = "The door did not open."
BRIEF = {"trainer.num_epochs": 1, "trainer.optimizer": {"type": "fused_adamw", "lr": 1e-9}}


@pytest.fixture(scope="module")
def train(allennlp, root, tmp_path_factory):
    """Trains a Jsonnet expression, too slowly to change a weight, and gives the run's folder."""

    def run(expression, *options):
        folder = tmp_path_factory.mktemp("tuning")
        header = f"local profiles = import '{root}/training_configs/profiles.libsonnet';\n"
        (config := folder / "config.jsonnet").write_text(header + expression)
        allennlp("train", config, "-s", folder / "run", "-o", json.dumps(BRIEF), *options)
        return folder / "run"

    return run


def assert_same_weights(*runs):
    torch.testing.assert_close(*(torch.load(run / "best.th") for run in runs))


@pytest.mark.parametrize("kind", ["profile", "plain"])
def test_from_archive_gives_an_archive_that_needs_no_other(
    kind, train, allennlp, cli, archive, model, tmp_path
):
    parent = shutil.copy(archive, tmp_path)
    setting = {"model": {"type": "from_archive", "archive_file": parent}}
    plain = {
        "dataset_reader": {"type": "negation_corpus"},
        "train_data_path": DATA["train"],
        "data_loader": {"batch_size": 16},
        "trainer": {"cuda_device": -1},
    }
    base = f"profiles.cpu({DATA})" if kind == "profile" else json.dumps(plain)
    run = train(f"{base} + {setting}")
    assert_same_weights(run, archive.parent)
    (tmp_path / "model.tar.gz").unlink()
    tuned = run / "model.tar.gz"
    answer = cli("annotate", tuned, "-", input=TEXT).stdout
    assert json.loads(answer)["negations"][0]["cue"][0]["text"] == "not"
    cli("export", tuned, tmp_path / "fast", "--int8", "none")
    assert str(load(tmp_path / "fast")(TEXT)) == str(model(TEXT))
    assert (tmp_path / "fast/gate.json").exists() == (kind == "profile")
    predicted = allennlp("predict", tuned, "-", input=json.dumps({"text": TEXT}))
    assert '"negations"' in predicted.stdout


def test_from_archive_still_serves_other_models(allennlp, tmp_path):
    (data := tmp_path / "data.jsonl").write_text('{"text": "a b", "label": "yes"}\n')
    embedder = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 4}}}
    config = {
        "dataset_reader": {"type": "text_classification_json", "tokenizer": "whitespace"},
        "train_data_path": str(data),
        "data_loader": {"batch_size": 1},
        "model": {
            "type": "basic_classifier",
            "text_field_embedder": embedder,
            "seq2vec_encoder": {"type": "boe", "embedding_dim": 4},
        },
        "trainer": {"num_epochs": 1, "optimizer": "adam", "run_confidence_checks": False},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    allennlp("train", tmp_path / "config.json", "-s", tmp_path / "run")
    archive = str(tmp_path / "run/model.tar.gz")
    params = Params({"type": "from_archive", "archive_file": archive})
    assert type(Model.from_params(params, vocab=Vocabulary())) is type(load_archive(archive).model)


@pytest.fixture(scope="module")
def small_hybrid(train, tiny_encoder):
    sizes = {"size": 16, "layers": 1, "heads": 2, "feed_forward": 16}
    encoder = {"name": str(tiny_encoder), "lr": 0}
    return train(
        f"profiles.cpu({DATA}, encoder={encoder}, hidden_dim=12) + profiles.hybrid"
        f" + {{model+: {{narrow_upper: {sizes}, targets: true}}}}"
    )


def starting_from(run, arguments=""):
    start = f"{{model+: {{start_from: '{run}/model.tar.gz'}}}}"
    return f"profiles.cpu({DATA}, {arguments}) + profiles.hybrid + {start}"


def test_start_from_takes_the_architecture_through_two_generations(train, small_hybrid):
    grandchild = train(starting_from(train(starting_from(small_hybrid))))
    assert_same_weights(grandchild, small_hybrid)
    loaded = load_archive(grandchild / "model.tar.gz").model
    assert loaded.marks_targets and loaded.narrow_upper.size == 16


def test_a_size_that_the_config_states_wins(train, small_hybrid):
    run = train(starting_from(small_hybrid, "hidden_dim=20"))
    weights = load_archive(run / "model.tar.gz").model.state_dict()
    assert weights["arc_scorer.as_head.0.weight"].shape == (20, 16)


def test_a_ud_parser_gives_its_transformer_and_not_its_mix_of_layers(train, ud_archive):
    run = train(f"profiles.cpu({DATA}) + profiles.syntactic_encoder('{ud_archive}')")
    weights = torch.load(run / "best.th")
    assert weights["heads.negation.scorer.as_head.0.weight"].shape == (256, 48)
    parser = torch.load(ud_archive.parent / "best.th")
    for name in parser:
        if name.startswith("encoder.transformer."):
            torch.testing.assert_close(weights[name], parser[name])
    assert parser["encoder.mix.weights"].std() > 1e-4 > weights["encoder.mix.weights"].std()


def test_a_profile_takes_a_list_of_phenomena(train, tiny_encoder, root):
    corpus = str(root / "fixtures/assertions/sentences.jsonl")
    data, encoder = {"train": corpus, "dev": corpus}, {"name": str(tiny_encoder), "lr": 0}
    run = train(
        f"profiles.cpu({data}, encoder={encoder}, phenomenon=['negation', 'historical'])"
        " + {dataset_reader+: {max_instances: 60}}"
    )
    assert "best_validation_historical_full_negation_f1" in (run / "metrics.json").read_text()
    assert load(run).phenomena == ("negation", "historical")
