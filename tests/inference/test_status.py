"""What a document says of an entity, from instances that are marked here."""

import re
import unicodedata

import numpy
import pytest

from negation_parsing import Document, InputError, Negation, Span, Status
from negation_parsing.documents.status import Coverage
from negation_parsing.text import segment


def marked(markup, marks_targets=True):
    """A document with a negation for each line's {cue}, [scope] and <target>."""
    text, negations = "", []
    for line in markup.splitlines(keepends=True):
        opened, spans = {}, {"}": [], "]": [], ">": []}
        for piece in re.split(r"([][{}<>])", line):
            if closer := {"{": "}", "[": "]", "<": ">"}.get(piece):
                opened[closer] = len(text)
            elif piece in spans:
                spans[piece].append(Span(opened[piece], len(text), text[opened[piece] :]))
            else:
                text += piece
        cue, scope, target = map(tuple, spans.values())
        negations.append(Negation(cue, scope, (), 0.5, target if marks_targets else None))
    return Document(
        text, segment(text), {"negation": tuple(negations)}, marks_targets=marks_targets
    )


@pytest.mark.parametrize(
    "markup, entity, negated",
    [
        ("{No} [<wheeze>] today", "wheeze", True),
        ("{No} [<wheeze>] today", "today", False),
        ("{No} [<wheeze>] today", "no wheeze", True),
        ("Fever {without} [<purpuric rash>]", "fever without purpuric rash", False),
        ("Fever {without} [<purpuric rash>]", "rash", True),
        ("{Un}[<stable> angina]", "unstable angina", False),
        ("{Un}[<stable> angina]", "unstable", False),
        ("{Non}-[<Hodgkin>] lymphoma", "non-Hodgkin", False),
        ("{Non}\u2011[<Hodgkin>] lymphoma", "non\u2011Hodgkin", False),
        ("[<Pain>]{less} jaundice", "painless", False),
        ("[<Pain>]-{free}", "pain", True),
        ("{No} [<pain>] in the knee", "pain in the knee", False),
        ("{No} [<severe pain>] now", "severe pain now", True),
        ("{Negative} [for <flu>]", "negative for flu", True),
        ("{No} [<change>] in the effusion", "no change in the effusion", False),
    ],
)
def test_an_entity_is_negated_if_most_of_it_is_a_target(markup, entity, negated):
    document = marked(markup)
    assert document.status(entity).negated is document.is_negated(entity) is negated


@pytest.mark.parametrize(
    "markup, entity, is_covered",
    [
        ("A <{smoker}> with a cough", "smoker", True),
        ("A <{smoker}> with a cough", "smoker with a cough", False),
        ("Has <drug {allergies}>", "drug allergies", True),
        ("Has <drug {allergies}>", "allergies", True),
        ("Acute flare of <{chronic} gout>", "gout", True),
        ("Acute flare of <{chronic} gout>", "acute flare of chronic gout", False),
        ("An {ex}-<smoker>", "ex-smoker", True),
        ("<CAD> {s/p} <CABG>", "cad s/p cabg", True),
        ("{History} of <MI>", "history of mi", True),
    ],
)
def test_a_historical_entity_may_hold_its_cue_anywhere(markup, entity, is_covered):
    (instance,) = marked(markup).negations
    text = re.sub("[{}<>]", "", markup)
    start = text.lower().index(entity)
    coverage = Coverage(text, "historical", [instance], by_target=True)
    assert coverage.covering(start, start + len(entity)) == [0] * is_covered


@pytest.mark.parametrize("in_text", ["NFC", "NFD"])
@pytest.mark.parametrize("in_phrase", ["NFC", "NFD"])
def test_accents_may_be_decomposed(in_text, in_phrase):
    document = marked(unicodedata.normalize(in_text, "{No} [<café>], and [<Ménière>]"))
    assert document.status(unicodedata.normalize(in_phrase, "ménière")).negated
    with pytest.raises(InputError, match="does not have this phrase"):
        document.status("cafe")


def test_a_scope_holds_more_than_what_is_negated():
    markup = "[The scan showed] {no} [<fracture>]"
    document = marked(markup)
    assert document.in_scope("scan") and not document.is_negated("scan")
    assert document.in_scope("fracture") and document.is_negated("fracture")
    assert marked(markup, marks_targets=False).is_negated("scan")


def test_a_flags_name_gives_its_phenomenons_instances():
    document = marked("{No} [fever]")
    assert len(document.negations) == 1
    assert document.instances("negated") == document.instances("negation") == document.negations


def test_flags_that_a_model_does_not_know_are_none():
    document = marked("{No} [fever], but cough", marks_targets=False)
    assert document.status("cough") == Status(negated=False)
    assert document.status("fever").to_json() == {
        "negated": True,
        **dict.fromkeys(["uncertain", "hypothetical", "historical", "other_person"]),
        "cues": {"negated": [{"start": 0, "end": 2, "text": "No"}]},
        "confidence": {"negated": 0.5},
        "scores": {"negated": 0.5},
    }
    with pytest.raises(InputError, match="does not mark speculation"):
        document.is_speculated("fever")


def test_work_grows_with_the_number_of_questions(count_calls):
    def cost(questions):
        document = marked("{No} [<fever>].\n" * questions)

        def ask():
            for negation in document.negations:
                start, end, _ = negation.target[0]
                assert document.status(start, end).evidence == {"negated": (negation,)}

        return count_calls(ask)

    assert cost(5000) < 12 * cost(500)


@pytest.mark.parametrize(
    "text, phrase",
    [
        ("(left) knee", " (LEFT)\nknee"),
        ("x-ray", "X-Ray"),
        ("\u0130zmir", "izmir"),
        ("\u30ab\u3099\u30f3", "\u30ac\u30f3"),
    ],
)
def test_a_phrase_is_found_however_it_begins(text, phrase):
    assert marked(f"{{No}} [<{text}>]").is_negated(phrase)


def test_a_phrase_is_only_found_as_whole_words():
    document = marked("{No} [<fevers>], [<a(b)>]")
    for phrase in "fever", "evers", "(b)", "", " ":
        with pytest.raises(InputError, match="does not have this phrase"):
            document.is_negated(phrase)


def test_a_repeated_phrase_is_judged_once(count_calls):
    def cost(questions):
        document = marked("{No} [<fever>].\n" * questions)

        def ask():
            assert all(document.is_negated("fever") for _ in range(questions))

        return count_calls(ask)

    assert cost(500) < 12 * cost(50)


@pytest.mark.parametrize(
    "text, phrase",
    [
        ("Crohn’s", "Crohn's"),
        ("Crohn's", "Crohnʼs"),
        ("Crohnʼs", "Crohn"),
        ("\ufb01brosis", "fibrosis"),
        ("pneu\xadmonia", "pneumonia"),
        ("x\u2011ray", "x-ray"),
        ("chest\xa0pain", "chest pain"),
    ],
)
def test_a_phrase_is_found_however_it_is_typeset(text, phrase):
    assert marked(f"{{No}} [<{text}>]").is_negated(phrase)


def test_a_flag_is_true_of_a_phrase_only_if_it_is_true_of_each_mention():
    mixed = marked("{No} [<fever>] on admission. She now has a fever.")
    assert not mixed.is_negated("fever") and not mixed.in_scope("fever")
    assert mixed.status("fever") == Status(negated=False)
    both = marked("{No} [<fever>] on admission.\n{Never} [<fever>] since.")
    assert [cue.text for cue in both.status("fever").cues["negated"]] == ["No", "Never"]


def test_offsets_are_whole_numbers_of_any_type():
    document = marked("{No} [<fever>]")
    assert document.is_negated(3.0, 8.0) and document.is_negated(numpy.int64(3), numpy.float32(8))
    for offsets in (3.5, 8), (float("nan"), 8), (3, "8"), (None, 8):
        with pytest.raises(InputError, match="whole numbers"):
            document.status(*offsets)
