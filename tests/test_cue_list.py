"""Cues that a user adds or bars."""

from types import SimpleNamespace

import pytest

from negation_parsing import InputError, Negation
from negation_parsing.annotation import whole_tokens
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.text.tokens import tokenise


@pytest.mark.parametrize(
    "added, barred, text, found, expected",
    [
        (["free of"], [], "FREE Of pain , not sad", [4], ["FREE Of", "not"]),
        (["free", "free of"], [], "free of pain", [], ["free of"]),
        (["free of"], [], "free of pain", [0], ["free of"]),
        (["free of"], [], "pain free", [], []),
        (["free"], ["free delivery"], "free delivery , sugar free", [], ["free"]),
        ([], ["not only"], "not only sad , not well", [0, 4], ["not"]),
        (["can't find"], [], "I cant find it", [], ["ca nt find"]),
        (["can’t"], [], "I can't", [], ["ca n't"]),
        (["écarté"], [], "e\u0301carte\u0301", [], ["e\u0301carte\u0301"]),
        (["-ve", "w/o"], [], "HIV -ve w/o pain", [], ["-ve", "w/o"]),
        (["smoker=no"], [], "smoker=no", [], ["smoker = no"]),
        ([], ["yes/no"], "a yes/no question", [3], []),
        ([], ["call-no"], "a call-no show", [3], []),
        ({"negated": ["free"], "negation": ["nil"]}, [], "free , nil", [], ["free", "nil"]),
        ({"speculation": ["free"]}, [], "not free", [0], ["not"]),
    ],
)
def test_the_cues_that_stand(added, barred, text, found, expected):
    tokens, _ = tokenise(text)
    from_model = [Negation(whole_tokens(tokens, [place])) for place in found]
    standing = CueList(added, barred).apply(tokens, "negation", from_model)
    assert [" ".join(piece.text for piece in instance.cue) for instance in standing] == expected


def test_a_phrase_matches_a_corpuss_tokens_too():
    assert CueList(["call-no"]).adds_to(["a", "call-no", "show"])


def test_only_an_added_phrase_opens_the_gate():
    cue_list = CueList({"historical": ["years ago"]}, ["not only"])
    assert cue_list.adds_to(["Years", "ago"])
    assert not cue_list.adds_to(["years", "not", "only", "ago"])


@pytest.mark.parametrize(
    "added, message",
    [
        ("free", "must be a list of phrases"),
        ({"negation": None}, "must be a list of phrases"),
        ([" "], "must be a word or phrase"),
        ([3], "must be a word or phrase"),
        ({"Past tense": ["ago"]}, "cannot name a phenomenon"),
    ],
)
def test_a_bad_list_is_refused(added, message):
    with pytest.raises(InputError, match=message):
        CueList(added)


def test_a_model_must_take_lists_and_know_the_phenomenon():
    cue_list, hybrid = CueList({"historical": ["ago"]}), SimpleNamespace(cue_list=None)
    with pytest.raises(InputError, match="or a hybrid takes"):
        cue_list.give_to(SimpleNamespace(), ["historical"])
    with pytest.raises(InputError, match="cues for historical, but this model marks negation"):
        cue_list.give_to(hybrid, ["negation"])
    cue_list.give_to(hybrid, ["negation", "historical"])
    assert hybrid.cue_list is cue_list
