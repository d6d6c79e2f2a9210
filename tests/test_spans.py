import copy
import pickle

import pytest

from negation_parsing import Negation, Piece, Sentence, Span, SpanNegation
from negation_parsing.annotation import NOT_IN_WORD
from negation_parsing.spans import to_spans

CUE, SCOPE, TARGET = (Span(0, 2, "No"),), (Span(3, 12, "bad cough"),), (Span(7, 12, "cough"),)
NEGATION = SpanNegation(CUE, SCOPE, (), 0.5, TARGET)


def test_an_instance_with_a_target_unpacks_as_four():
    cue, scope, event, confidence = NEGATION
    assert (cue, scope, event, confidence) == (CUE, SCOPE, (), 0.5)
    assert SpanNegation(*NEGATION).target is None


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_and_copies_keep_the_target(protocol):
    for twin in pickle.loads(pickle.dumps(NEGATION, protocol)), copy.deepcopy(NEGATION):
        assert twin == NEGATION and twin.target == TARGET


def test_replacing_keeps_or_changes_the_target():
    without_scope = NEGATION._replace(scope=())
    assert without_scope == (CUE, (), (), 0.5) and without_scope.target == TARGET
    assert NEGATION._replace(target=SCOPE).target == SCOPE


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
