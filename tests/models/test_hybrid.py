import json
import shutil
from itertools import groupby, product

import numpy as np
import pytest
import safetensors.torch
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import InputError, Negation, Piece, Sentence, plugin  # noqa: F401
from negation_parsing.annotation import whole_tokens
from negation_parsing.decoding import crf, cue_tags
from negation_parsing.decoding.stretches import cut, holding
from negation_parsing.models.crf_loss import log_total
from negation_parsing.models.export.writing import write_export
from negation_parsing.models.loading import load_archive
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.text.windows import Framing


@pytest.fixture
def build(tiny_encoder):
    def build(encoder=(), phenomenon="negation", **settings):
        torch.manual_seed(0)
        reader = DatasetReader.by_name("negation_corpus")(phenomenon=phenomenon)
        vocabulary = Vocabulary.from_instances([reader.text_to_instance(["No"])])
        defaults = {"model_name": str(tiny_encoder), "layer_attention": False, "hidden_dropout": 0}
        settings = {"type": "negation_hybrid", "encoder": defaults | dict(encoder), **settings}
        return Model.from_params(Params(settings), vocab=vocabulary)

    return build


def chain_score(arcs, labels):
    """The chain's score, spelt out."""
    framed = np.pad(arcs, ((1, 1), (0, crf.ALL_SCORES - arcs.shape[1])))
    total = sum(arcs[word, label] for word, label in enumerate(labels))
    places = range(1, len(labels) + 1)
    for inside, run in groupby(places, lambda place: labels[place - 1] != crf.OUTSIDE):
        if inside:
            first, last = (run := list(run))[0], run[-1]
            total += framed[first, 3] + framed[first - 1, 4] + framed[last + 1, 5] + framed[last, 6]
    runs = groupby(places, lambda place: labels[place - 1] == crf.EVENT)
    openings = [next(run) for is_event, run in runs if is_event]
    return total + sum(framed[place, 8 if n else 7] for n, place in enumerate(openings))


@pytest.mark.parametrize("scores", [crf.WORD_SCORES, crf.ALL_SCORES])
@given(length=st.integers(1, 5), seed=st.integers(0, 1000))
def test_the_chain_agrees_with_trying_every_labelling(scores, length, seed):
    draw = np.random.RandomState(seed)
    arcs = draw.randn(length + 2, scores).astype(np.float32) * 3
    allowed = draw.rand(length + 2, 3) < 0.7
    allowed[range(length), draw.randint(3, size=length)] = True
    allowed[length:] = False
    every = list(product(*map(np.flatnonzero, allowed[:length])))
    totals = [chain_score(arcs[:length], labels) for labels in every]
    assert tuple(crf.best_labels(arcs[None], allowed[None])[0, :length]) == every[np.argmax(totals)]
    padded = log_total(torch.tensor(arcs[None]), allowed[None])
    assert padded.item() == pytest.approx(np.logaddexp.reduce(totals), abs=1e-3)


def test_an_unknown_event_may_be_any_word_of_the_scope():
    tokens = "So", "he", "did", "not", "go"
    gold = Negation(whole_tokens(tokens, [3]), whole_tokens(tokens, [1, 2, 4]))
    assert not crf.gold_labels(tokens, gold, False)[:, crf.EVENT].any()
    assert crf.gold_labels(tokens, gold, True)[:, crf.EVENT].tolist() == [0, 1, 1, 0, 1]


@given(st.lists(st.integers(1, 30), min_size=1, max_size=40), st.integers(1, 40))
def test_stretches_fit_the_window_and_answer_for_each_word_once(sizes, window):
    stretches = cut(
        [[word] * size for word, size in enumerate(sizes)], Framing([-1], [-1], window, 0, 0)
    )
    assert [word for stretch in stretches for word in stretch.kept] == list(range(len(sizes)))
    for index, stretch in enumerate(stretches):
        assert len(stretch.pieces) <= window + 2
        assert stretch.pieces[1:-1] == (stretch.owners[1:-1] + stretch.words.start).tolist()
        assert set(stretch.pieces[1:-1]) == set(stretch.words) >= set(stretch.kept)
        assert {holding(stretches, (Piece(word, "not"),)) for word in stretch.kept} == {index}


@pytest.mark.parametrize("encoder", ["tiny_encoder", "tiny_modernbert"])
def test_the_halves_make_the_transformer(build, request, encoder):
    halves = build({"model_name": str(request.getfixturevalue(encoder))}).eval().halves
    texts = "No", "He was not there at all , and so we did not go to the old shop"
    sentences = [halves.encoder.pieces(text.split()) for text in texts]
    stretches = [stretch for words in sentences for stretch in cut(words, halves.encoder.framing)]
    ids = torch.tensor([piece for stretch in stretches for piece in stretch.pieces])
    sizes = [len(stretch.pieces) for stretch in stretches]
    packed = halves.upper(halves.lower(ids, sizes), sizes)
    for stretch, found in zip(stretches, packed.split(sizes), strict=True):
        (expected,) = halves.encoder.transformer(torch.tensor([stretch.pieces])).last_hidden_state
        torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("boundaries", [True, False])
def test_it_can_learn_every_kind_of_negation(build, assert_learns, boundaries):
    assert_learns(build(boundaries=boundaries), rate=3e-3)


def test_it_can_learn_on_modernbert(build, assert_learns, tiny_modernbert):
    assert_learns(build({"model_name": str(tiny_modernbert)}), rate=3e-3)


@pytest.mark.parametrize("int8", ["none", "all"])
def test_a_modernbert_hybrid_is_exported(build, of_each_kind, tiny_modernbert, tmp_path, int8):
    model = build({"model_name": str(tiny_modernbert)}, scorer={"hidden_dim": 32})
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(60):
        optimizer.zero_grad()
        model.train()(of_each_kind)["loss"].backward()
        optimizer.step()
    write_export(model.eval(), tmp_path, int8)
    expected = model.annotate(of_each_kind)
    assert any(sentence.negations for sentence in expected)
    assert ExportedModel(tmp_path).annotate(of_each_kind) == expected


def test_the_profile_trains_modernbert(allennlp, root, tiny_modernbert, tmp_path):
    config, run = tmp_path / "modern.jsonnet", tmp_path / "run"
    config.write_text(
        f"local profiles = import '{root}/training_configs/profiles.libsonnet';"
        f"local corpus = {{train: '{root}/fixtures/formats/starsem.txt', dev: self.train}};"
        f"profiles.cpu(corpus, encoder={{name: '{tiny_modernbert}', lr: 1e-3}}, epochs=3)"
        " + profiles.hybrid + profiles.frozen(1) + {model+: {bfloat16: true}}"
    )
    allennlp("train", config, "-s", run)
    trained = load_archive(run / "model.tar.gz", "cpu").encoder.transformer.state_dict()
    pretrained = safetensors.torch.load_file(tiny_modernbert / "model.safetensors")
    changed = {name for name, weight in pretrained.items() if not weight.equal(trained[name])}
    assert changed == {name for name in trained if not name.startswith(("embed", "layers.0."))}


def test_too_many_cues_are_refused_and_recorded(build, cli, tmp_path):
    model = build(scorer={"hidden_dim": 8}).eval()
    # Every word is a cue to this tagger.
    model.cue_scorer.weight.data[cue_tags.WORD, -1, -1] = 10
    write_export(model, tmp_path, "none")
    records = "".join(json.dumps({"tokens": ["no"] * count}) + "\n" for count in (100, 101, 1))
    result = cli("annotate", tmp_path, "--on-error", "record", input=records)
    at_limit, past_limit, short = map(json.loads, result.stdout.splitlines())
    assert len(at_limit["negations"]) == 100 and len(short["negations"]) == 1
    assert "101 cues, and the limit is 100" in past_limit["error"]
    with pytest.raises(InputError, match="the limit is 100"):
        model.annotate([Sentence(("no",) * 101)])


def test_one_model_learns_several_phenomena_and_their_targets(build):
    tokens = ("he", "had", "no", "old", "key", "there")

    def instance(cue, scope, target):
        parts = (whole_tokens(tokens, positions) for positions in (cue, scope, target))
        return Negation(next(parts), next(parts), target=next(parts))

    gold = Sentence(tokens).with_annotation(
        {"negation": [instance([2], [0, 1, 3, 4, 5], [3, 4])], "past": [instance([3], [4], [4])]}
    )
    model = build(phenomenon=["past", "negation"], targets=True)
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(40):
        optimizer.zero_grad()
        model.train()([gold])["loss"].backward()
        optimizer.step()
    (found,) = model.eval().annotate([Sentence(tokens)])
    assert found == gold
    for predicted, expected in zip(found.all_instances, gold.all_instances, strict=True):
        assert predicted.target == expected.target


def test_a_cue_can_be_its_own_target_but_not_a_negations(build):
    tokens = ("no", "heavy", "smoker")
    negation = Negation(whole_tokens(tokens, [0]), target=whole_tokens(tokens, [0, 1, 2]))
    habit = Negation(whole_tokens(tokens, [2]), target=whole_tokens(tokens, [1, 2]))
    gold = Sentence(tokens).with_annotation({"negation": [negation], "past": [habit]})
    model = build(phenomenon=["past", "negation"], targets=True)
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(40):
        optimizer.zero_grad()
        model.train()([gold])["loss"].backward()
        optimizer.step()
    (found,) = model.eval().annotate([Sentence(tokens)])
    assert [instance.target for instance in found.all_instances] == [habit.target, habit.target]


def test_a_target_without_a_scope_leaves_the_other_words_open():
    tokens = "He", "denies", "pain"
    gold = Negation(whole_tokens(tokens, [1]), target=whole_tokens(tokens, [2]))
    assert crf.gold_labels(tokens, gold, False)[:, crf.OUTSIDE].tolist() == [1, 0, 0]


def test_a_cue_far_into_a_long_sentence_keeps_its_place(build):
    tokens = ("so",) * 300 + ("he", "did", "not", "go") + ("so",) * 300
    gold = Negation(whole_tokens(tokens, [302]), whole_tokens(tokens, [300, 301, 303]))
    sentences = [Sentence(("Yes",)), Sentence(tokens, (gold,))]
    model = build()
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(40):
        optimizer.zero_grad()
        model.train()(sentences)["loss"].backward()
        optimizer.step()
    assert model.eval().annotate(sentences) == sentences


def test_an_empty_sentence_teaches_nothing(build, of_each_kind):
    model = build(encoder={"attention_dropout": 0, "output_dropout": 0}, scorer={"dropout": 0})
    losses = [model.train()([*more, *of_each_kind])["loss"] for more in ([], [Sentence(())])]
    assert losses[0] == losses[1] > model([Sentence(())])["loss"] == 0


def test_an_unusable_encoder_is_refused_before_its_weights_download(build, monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "distilbert"}')
    asked_for = []

    def download(name, allow_patterns, **options):
        asked_for.extend(allow_patterns)
        return tmp_path

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(ConfigurationError, match="cannot use a distilbert encoder; choose from"):
        build({"model_name": "somebody/distilled"})
    assert asked_for == ["*.json", "*.txt", "*.model"]


def test_relative_positions_are_refused(build, tiny_encoder, tmp_path):
    config = shutil.copytree(tiny_encoder, tmp_path / "encoder") / "config.json"
    config.write_text(config.read_text().replace('"absolute"', '"relative_key"'))
    with pytest.raises(ConfigurationError, match="absolute positions"):
        build(encoder={"model_name": str(config.parent)})


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"lower_layers": 2}, "from 1 to 1"),
        ({"encoder": {"layer_attention": True}}, "layer_attention: false"),
        ({"encoder": {"packing": True}}, "cannot use packing"),
    ],
)
def test_bad_settings_are_refused(build, settings, cause):
    with pytest.raises(ConfigurationError, match=cause):
        build(**settings)
