import json

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model

import negation_parsing
from negation_parsing import InputError, Piece, Sentence, plugin  # noqa: F401
from negation_parsing.annotation import whole_tokens
from negation_parsing.decoding import cue_tags
from negation_parsing.mappings import Affixes


@pytest.fixture
def build(tiny_encoder):
    def build(pooling="mean", phenomenon="negation", **settings):
        torch.manual_seed(0)
        reader = DatasetReader.by_name("negation_corpus")(phenomenon=phenomenon)
        vocabulary = Vocabulary.from_instances([reader.text_to_instance(["No"])])
        encoder = {"model_name": str(tiny_encoder), "pooling": pooling, "hidden_dropout": 0}
        settings = {"type": "negbert", "encoder": encoder, **settings}
        return Model.from_params(Params(settings), vocab=vocabulary)

    return build


@pytest.mark.parametrize("encoding, pooling", [("augment", "mean"), ("replace", "first")])
def test_it_can_learn_every_kind_of_negation(build, assert_learns, encoding, pooling):
    assert_learns(build(pooling, cue_encoding=encoding), rate=5e-3)


def test_each_tagger_has_its_own_encoder(build):
    tagger = build().train()
    tagger([Sentence(("All", "is", "well"))])["loss"].backward()
    taught = {
        name
        for name, part in tagger.taggers.items()
        if any(weight.grad is not None for weight in part.parameters())
    }
    assert taught == {"cue"} and list(tagger.taggers) == ["cue", "scope", "event"]
    assert list(build(events=False).taggers) == ["cue", "scope"]


def test_the_scope_model_needs_cues(build, of_each_kind):
    tagger = build(type="negbert_scopes").eval()
    tagger(of_each_kind)
    assert tagger.get_metrics()["cue_f1"] == 100
    with pytest.raises(InputError, match="--gold-cues"):
        tagger.annotate(of_each_kind)
    tagger.train()([Sentence(("Yes",))])["loss"].backward()


@pytest.mark.parametrize("settings", [{"cue_encoding": "x"}, {"phenomenon": "both"}])
def test_bad_settings_are_refused(build, settings):
    with pytest.raises(ConfigurationError, match=r"augment or replace|one phenomenon"):
        build(**settings)


def test_the_two_cue_encodings():
    tokens = ["neither", "§", "nor", "b"]
    cue = whole_tokens(tokens, [0, 2])
    assert cue_tags.mark(tokens, cue, True) == (
        ["†", "neither", "*", "†", "nor", "b"],
        [1, 2, 4, 5],
    )
    assert cue_tags.mark(tokens, cue, False) == (["†", "*", "†", "b"], [0, 1, 2, 3])
    assert cue_tags.mark(["unfit"], (Piece(0, "un"),), True) == (["§", "unfit"], [1])


@pytest.mark.parametrize(
    "merge, expected",
    [
        (False, ["do n't", "did n't", "neither nor", "un", "no"]),
        (True, ["do n't did n't neither nor", "un", "no"]),
    ],
)
def test_multi_word_cues_are_kept_apart_unless_merged(merge, expected):
    tokens = ["do", "n't", "say", "did", "n't", "a", "neither", "b", "nor", "unfit", "no"]
    cues = cue_tags.to_cues(tokens, [2, 2, 3, 2, 2, 3, 2, 3, 2, 0, 1], Affixes(), merge)
    assert [" ".join(piece.text for piece in cue) for cue in cues] == expected


def test_its_archive_works_like_the_parsers(allennlp, ud_archive, root, tmp_path):
    sample = str(root / "fixtures/sample")
    overrides = {
        "train_data_path": f"{sample}#train",
        "validation_data_path": f"{sample}#dev",
        "model.start_from": str(ud_archive),
        "model.bfloat16": False,
        "data_loader.batch_sampler.cue_free_share": 1,
        "trainer.num_epochs": 3,
        "trainer.no_grad": [],
        "trainer.optimizer": {"type": "fused_adamw", "lr": 4e-3},
    }
    config = "training_configs/minilm/conandoyle_negbert.jsonnet"
    log = allennlp("train", config, "-s", tmp_path / "run", "-o", json.dumps(overrides)).stdout
    fresh = next(line for line in log.splitlines() if "Not taken from" in line)
    assert "classifier" in fresh and ".mix." in fresh and ".transformer." not in fresh
    archive, scores = tmp_path / "run/model.tar.gz", tmp_path / "scores.json"
    given = '{"model.gold_cues": true}'
    allennlp("evaluate", archive, f"{sample}#test", "--output-file", scores, "-o", given)
    assert json.loads(scores.read_text())["cue_f1"] == 100
    text = "She did not open the door."
    result = allennlp("predict", archive, "-", input=json.dumps({"text": text}))
    answer = json.loads(result.stdout.partition("prediction: ")[2].splitlines()[0])
    assert answer == negation_parsing.load(archive)(text).to_json()
    assert [negation["cue"][0]["text"] for negation in answer["negations"]] == ["not"]
