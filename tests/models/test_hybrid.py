import shutil
from itertools import groupby, product

import numpy as np
import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import Negation, Piece, Sentence, plugin  # noqa: F401
from negation_parsing.annotation import whole_tokens
from negation_parsing.decoding import crf
from negation_parsing.decoding.stretches import cut, holding
from negation_parsing.models.hybrid.loss import log_total
from negation_parsing.text.windows import Framing


@pytest.fixture
def build(tiny_encoder):
    def build(encoder=(), phenomenon="negation", **settings):
        torch.manual_seed(0)
        reader = DatasetReader.by_name("negation_corpus")(phenomenon=phenomenon)
        vocabulary = Vocabulary.from_instances([reader.text_to_instance(["No"])])
        own = {"model_name": str(tiny_encoder), "layer_attention": False, "hidden_dropout": 0}
        settings = {"type": "negation_hybrid", "encoder": own | dict(encoder), **settings}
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
    assert [word for one in stretches for word in one.kept] == list(range(len(sizes)))
    for index, one in enumerate(stretches):
        assert len(one.pieces) <= window + 2
        assert one.pieces[1:-1] == (one.owners[1:-1] + one.words.start).tolist()
        assert set(one.pieces[1:-1]) == set(one.words) >= set(one.kept)
        assert {holding(stretches, (Piece(word, "not"),)) for word in one.kept} == {index}


def test_the_halves_make_the_transformer(build):
    halves = build().eval().halves
    words = [halves.encoder.pieces(text.split()) for text in ("No", "He was not there at all")]
    stretches = [one for own in words for one in cut(own, halves.encoder.framing)]
    ids = torch.tensor([piece for stretch in stretches for piece in stretch.pieces])
    sizes = [len(stretch.pieces) for stretch in stretches]
    packed = halves.upper(halves.lower(ids, sizes), sizes)
    for stretch, found in zip(stretches, packed.split(sizes), strict=True):
        (expected,) = halves.encoder.transformer(torch.tensor([stretch.pieces])).last_hidden_state
        torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)


@pytest.mark.parametrize("boundaries", [True, False])
def test_it_can_learn_every_kind_of_negation(build, assert_learns, boundaries):
    assert_learns(build(boundaries=boundaries), rate=3e-3)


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
    ],
)
def test_bad_settings_are_refused(build, settings, cause):
    with pytest.raises(ConfigurationError, match=cause):
        build(**settings)
