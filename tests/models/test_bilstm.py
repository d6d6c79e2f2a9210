"""The BiLSTM through the real commands, on a few composed documents."""

import json
import random

import pytest
import torch

import negation_parsing
from negation_parsing.models.bilstm.layers import LowerHalf
from negation_parsing.training.recipes.markup import parse_markup

FINDINGS = ["fever", "cough", "rash", "pain", "gout", "nausea"]
NOTE = "Family:\nrash\nToday:\ncough\nno fever"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    draw = random.Random(0)
    path = tmp_path_factory.mktemp("notes") / "notes.jsonl"
    with path.open("w") as file:
        for _ in range(300):
            a, b, c = draw.sample(FINDINGS, 3)
            sections = [f"{{o|Family}}:\n[o|{a}]", f"Today:\n{b}\n{{n|no}} [n|{c}]"]
            labelled = parse_markup("\n".join(draw.sample(sections, 2)))
            print(json.dumps(labelled.to_json()), file=file)
    return path


@pytest.fixture(scope="module")
def train(allennlp, corpus, tmp_path_factory):
    def run(word_pieces, **more):
        folder = tmp_path_factory.mktemp("bilstm")
        overrides = {
            "train_data_path": str(corpus),
            "model.word_pieces": str(word_pieces),
            "model.size": 32,
            "model.bfloat16": False,
            "data_loader.batch_sampler.max_tokens": 100,
            "trainer.num_epochs": 4,
        }
        config = "training_configs/recipes/packaged.jsonnet"
        allennlp("train", config, "-s", folder, "-o", json.dumps(overrides | more))
        return folder / "model.tar.gz"

    return run


@pytest.fixture(scope="module")
def trained(train, tiny_encoder):
    return train(tiny_encoder)


@pytest.fixture(scope="module")
def exported(cli, trained):
    folder = trained.with_name("export")
    cli("export", trained, folder)
    return folder


def scores_of(model):
    document = negation_parsing.load(model)(NOTE)
    return [score for word in FINDINGS[:3] for score in document.status(word).scores.values()]


def test_it_learns_headings_from_the_layout(trained):
    document = negation_parsing.load(trained)(NOTE)
    assert document.status("rash").cues["other_person"][0].text == "Family"
    assert not document.status("cough").other_person and not document.is_negated("cough")
    assert document.is_negated("fever")


def test_padding_changes_no_state():
    torch.manual_seed(0)
    lower = LowerHalf(size=8, layers=2, phenomena=1, dropout=0)
    vectors, gaps = torch.randn(7, 1, 8), torch.zeros(7, 1, dtype=torch.long)
    padded, _ = lower(vectors, gaps, is_word=torch.arange(7).unsqueeze(1) < 3)
    assert torch.allclose(padded[:3], lower(vectors[:3], gaps[:3])[0], atol=1e-6)


def test_its_export_gives_the_archives_scores(trained, exported):
    assert scores_of(exported) == pytest.approx(scores_of(trained), abs=0.01)


def test_training_goes_on_from_the_export_alone(train, exported):
    still = {"trainer.optimizer": {"type": "fused_adamw", "lr": 1e-9}, "trainer.num_epochs": 1}
    assert scores_of(train(exported, **still)) == pytest.approx(scores_of(exported), abs=0.001)


def test_allennlp_predicts_and_evaluates_with_it(allennlp, trained, corpus, tmp_path):
    output = tmp_path / "out.json"
    allennlp("predict", trained, "-", "--output-file", output, input=json.dumps({"text": NOTE}))
    assert json.loads(output.read_text()) == negation_parsing.load(trained)(NOTE).to_json()
    allennlp("evaluate", trained, corpus, "--output-file", output)
    assert json.loads(output.read_text())["negation_word_f1"] > 95
