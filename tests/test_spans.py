import copy
import pickle
from dataclasses import replace

import pytest

from negation_parsing import Negation, Piece, Sentence, Span
from negation_parsing.annotation import NOT_IN_WORD
from negation_parsing.documents.spans import to_spans

CUE, SCOPE, TARGET = (Span(0, 2, "No"),), (Span(3, 12, "bad cough"),), (Span(7, 12, "cough"),)
NEGATION = Negation(CUE, SCOPE, (), 0.5, TARGET)


def test_equality_counts_the_target_and_not_the_confidence():
    assert replace(NEGATION, target=SCOPE) != NEGATION
    assert replace(NEGATION, confidence=0.9) == NEGATION


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_and_copies_keep_the_target(protocol):
    for twin in pickle.loads(pickle.dumps(NEGATION, protocol)), copy.deepcopy(NEGATION):
        assert twin == NEGATION and twin.target == TARGET


@pytest.mark.parametrize(
    "word, cue, expected",
    [
        ("unhappy", Piece(0, "un"), "happy"),
        ("non-stop", Piece(0, "non"), "stop"),
        ("carelessly", Piece(0, "less", 4), "care"),
        ("half-unread", Piece(0, "un", 5), "read"),
        ("never", Piece(0, "never"), "never"),
    ],
)
def test_a_piece_that_its_word_lacks_becomes_the_stem(word, cue, expected):
    negation = Negation((cue,), (Piece(0, "misspelt", NOT_IN_WORD),))
    (found,) = to_spans(Sentence((word,), (negation,)), "negation")
    assert [span.text for span in found.scope] == [expected]
