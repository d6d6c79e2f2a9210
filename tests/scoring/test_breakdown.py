import json

import pytest

from negation_parsing.scoring.breakdown import ERROR_KINDS, sentence_errors

WORDS = "So we did not , alas , see it then"
GOLD = "_ S S C _ _ _ SE S _"
ANSWERS = {
    GOLD: "",
    "_ S S C S _ SE SE S _": "",
    "C _ _ _ _ _ _ _ _ _": "missed_cue spurious_cue",
    "C S S C _ _ _ SE S _": "partial_cue",
    "_ _ _ C _ _ _ _ _ _": "missed_scope missed_event",
    "_ _ S C _ _ _ SE S S": "scope_short_left scope_long_right",
    "S S S C _ _ _ SE _ _": "scope_short_right scope_long_left",
    "S _ _ C _ _ _ E _ _": "scope_short_right scope_long_left",
    "_ S _ C _ _ _ SE S _": "scope_gap",
    "_ S S C _ S _ SE S _": "scope_filled_gap",
    "_ S S=di C _ _ _ SE S _": "scope_wrong_piece",
    "_ S S C _ _ _ S SE _": "wrong_event",
}


@pytest.mark.parametrize(("marks", "kinds"), ANSWERS.items())
def test_kinds_of_error(sentence, marks, kinds):
    errors = sentence_errors(sentence(WORDS, GOLD), sentence(WORDS, marks))
    assert [error.kind for error in errors] == kinds.split()


def test_parts_that_gold_lacks_are_spurious(sentence):
    errors = sentence_errors(sentence("No thanks", "C _"), sentence("No thanks", "C SE"))
    assert [error.kind for error in errors] == ["spurious_scope", "spurious_event"]


def test_the_command_counts_by_cue_and_lists_the_sentences(cli, write, sentence):
    gold = [
        sentence("It was unfair", "S S C=un+SE=fair"),
        sentence("Neither he nor I", "C S C S"),
        sentence("It was not", "S S C"),
    ]
    system = [sentence("It was unfair"), sentence("Neither he nor I", "C S _ S"), gold[2]]
    files = write("gold.txt", gold), write("system.txt", system)
    printed = json.loads(cli("errors", *files, "--json").stdout)
    assert tuple(printed["counts"]) == ERROR_KINDS
    assert printed["instances"]["correct"] == {"word": 1, "affix": 0, "multiword": 0, "total": 1}
    assert [
        (error["kind"], error["cue_kind"], error["sentence"]) for error in printed["errors"]
    ] == [
        ("missed_cue", "affix", 1),
        ("partial_cue", "multiword", 2),
    ]
    text = cli("errors", *files, "--kind", "partial_cue").stdout
    assert "gold.txt:5: Neither he nor I\n    gold    cue [Neither ... nor]" in text
    assert "unfair" not in text
