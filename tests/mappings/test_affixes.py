import pytest
from nltk import Tree

from negation_parsing.annotation import Piece
from negation_parsing.conversion import resolve
from negation_parsing.decoding.cues import around_cue
from negation_parsing.mappings import Affixes


@pytest.mark.parametrize(
    "word, cue, stem",
    [
        ("anti-war", "anti", "war"),
        ("sugar-free", "free", "sugar"),
        ("sugar\u2011free", "free", "sugar"),
        ("non-stop", "non", "stop"),
        ("carelessly", "less", "care"),
        ("half-unread", "un", "read"),
        ("illegal", "il", "legal"),
    ],
)
def test_models_and_rules_find_the_same_stem(word, cue, stem):
    affix = Piece(1, cue, word.index(cue))
    expected = Piece(1, stem, word.index(stem))
    assert Affixes().stem(word, affix) == expected
    assert Affixes().split(1, word) in (None, (affix, expected))
    assert around_cue(["a", word], (affix,), [], [], Affixes()).scope == (expected,)
    assert resolve(Tree.fromstring(f"(NP (DT a) (JJ {word}))"), (affix,)).scope[-1] == expected


def test_il_is_a_prefix_unless_a_model_stored_its_own_list():
    assert Affixes().split(0, "Illogical") == (Piece(0, "Il"), Piece(0, "logical", 2))
    assert Affixes(prefixes=["un", "in", "im", "ir", "dis", "non"]).split(0, "illogical") is None
