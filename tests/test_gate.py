import pickle

import pytest

from negation_parsing.annotation import Negation, Piece, Sentence, whole_tokens
from negation_parsing.decoding.gate import learn_gate


def labelled(text, *cue, phenomenon="negation"):
    tokens = tuple(text.split())
    pieces = cue if cue and isinstance(cue[0], Piece) else whole_tokens(tokens, cue)
    return Sentence(tokens).with_annotation({phenomenon: [Negation(pieces)] if cue else []})


GERMAN = [
    labelled("das geht nicht", 2),
    labelled("es fehlt Salz", 1),
    labelled("er ist unklug", Piece(2, "un")),
    labelled("sie ist ratlos", Piece(2, "los", 3)),
    labelled("auf keinen Fall", 0, 1, 2),
    *[labelled("der Fall liegt auf uns und dir")] * 4,
]


@pytest.mark.parametrize(
    "word", ["nicht", "NICHT", "ｎｉｃｈｔ", "ja/nicht", "fehlen", "unfair", "ziellos", "keinen"]
)
def test_a_possible_cue_is_admitted_in_any_language(word):
    assert learn_gate(GERMAN, ["negation"]).admits(["das", word])


@pytest.mark.parametrize("text", ["uns und dir", "auf der Fall", "not a cue here", "", ". ,"])
def test_other_words_are_not(text):
    assert not learn_gate(GERMAN, ["negation"]).admits(text.split())


def test_only_the_models_phenomena_count():
    sentences = [labelled("it may rain", 1, phenomenon="speculation"), labelled("not so", 0)]
    gate = learn_gate(sentences, ["speculation"])
    assert gate.admits(["may"]) and not gate.admits(["not"])


def test_a_sentence_labelled_for_one_phenomenon_teaches_cues_and_nothing_harmless():
    gate = learn_gate(GERMAN, ["negation", "speculation"])
    assert gate.admits(["nicht"]) and gate.admits(["und"])


@pytest.mark.parametrize("word", ["nʼt", "N’T", "nt", "doesn't", "cannot"])
def test_any_spelling_or_tokenisation_of_a_cue_is_admitted(word):
    gate = learn_gate([labelled("do n't", 1), labelled("can not", 1)], ["negation"])
    assert gate.admits([word]) and not gate.admits(["plant"])


def test_a_cue_of_either_gate_outweighs_the_others_harmless_words():
    first, second = (
        learn_gate(sentences, ["negation"]) for sentences in (GERMAN, [labelled("der", 0)])
    )
    both = pickle.loads(pickle.dumps(first | second))
    assert both.admits(["der"]) and both.admits(["nicht"]) and not both.admits(["und"])
