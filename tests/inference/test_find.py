"""Terms and verdicts, with the packaged model."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import InputError, Terms, load


@pytest.fixture(scope="module")
def packaged():
    return load()


@pytest.fixture
def found(packaged):
    def texts(text, *terms):
        findings = packaged(text).find(list(terms))
        mentions = [mention for finding in findings.values() for mention in finding.mentions]
        assert all(text[each.start : each.end] == each.text for each in mentions)
        return [each.text for each in sorted(mentions, key=lambda each: each.start)]

    return texts


@pytest.mark.parametrize(
    "term, spelling",
    [
        ("chest pain", "CHEST  Pain"),
        ("chest pain", "chest\r\n  pain"),
        ("chest pain", "chest-pains"),
        ("Sjögren", "Sjo\u0308gren"),
        ("Sjo\u0308gren", "Sjogren"),
        ("Crohn's disease", "Crohn’s disease"),
        ("Crohn’s disease", "Crohns disease"),
        ("Graves disease", "Graves' disease"),
        ("x-ray", "X ray"),
        ("x-ray", "xrays"),
        ("x ray", "x\u2011ray"),
        ("postoperative", "post-operative"),
        ("pneumothorax", "pneumo-\nthorax"),
        ("ground glass opacity", "Ground-glass opac-\nity"),
        ("nonsmall cell cancer", "non-small-cell cancer"),
        ("hypertension", "hyper\xadtension"),
        ("fever", "fe\u200bver"),
        ("mass", "masses"),
        ("headache", "headaches"),
        ("allergies", "allergy"),
        ("metastasis", "metastases"),
        ("lump in breast", "lumps in breast"),
        ("UTI", "UTIs"),
        ("MI", "MI's"),
        ("copd", "COPD"),
        ("type II diabetes", "type ii diabetes"),
        ("n/v", "N / V"),
    ],
)
def test_a_term_is_found_in_any_spelling(found, term, spelling):
    assert found(f"She reports 🙂 {spelling} today.", term) == [spelling]


@pytest.mark.parametrize(
    "term, text",
    [
        ("pain", "It is painful in Spain."),
        ("ALL", "That is all. All done."),
        ("MS", "Ms Lee waited 5 ms."),
        ("AIDS", "She has hearing aids."),
        ("mets", "Met with the family."),
        ("ill", "I'll call."),
        ("d", "She'd call."),
        ("atrial", "She began a trial."),
        ("nose", "Anemia NOS."),
        ("hives", "HIV test"),
        ("tension", "hyper\xadtension"),
        ("type 1", "type 1.5"),
        ("HER2-", "HER2+ tumor"),
        *(("chest pain", f"chest{gap}pain") for gap in (", ", ". ", "\t", "\n\n", "\n- ")),
    ],
)
def test_a_lookalike_is_not_found(found, term, text):
    assert found(text, term) == []


def test_the_longest_match_wins(found):
    assert found("Low back pain, and pain.", "pain", "back pain", "low back") == [
        "back pain",
        "pain",
    ]


def test_a_list_in_capitals_has_plain_words_too(found):
    assert found("A rash and all the vomiting.", "RASH", "ALL", "VOMITING") == ["rash", "vomiting"]
    assert found("She has hearing aids.", "AIDS", "COVID-19") == []


def test_the_items_of_shorthand_get_their_own_verdicts(packaged):
    findings = packaged("Denies n/v/d.").find({"nausea": ["n"], "vomiting": "v", "rash": []})
    assert [each.verdict for each in findings.values()] == ["absent", "absent", "unmentioned"]
    [mention] = findings["vomiting"].mentions
    assert mention.negated and mention.scores["negated"] > 0.5
    assert [cue.text for cue in mention.cues["negated"]] == ["Denies"]


# In the order in which a document's verdict takes them.
SENTENCES = {
    "present": "She has pneumonia.",
    "past": "History of pneumonia.",
    "uncertain": "Possible pneumonia.",
    "absent": "No history of pneumonia.",
    "hypothetical": "Return if pneumonia develops.",
    "other_person": "Her father never had pneumonia.",
    "unmentioned": "She is well.",
}


@pytest.mark.parametrize("first", range(len(SENTENCES)))
def test_a_document_has_the_first_verdict_that_any_mention_has(packaged, first):
    text = "\n\n".join(reversed([*SENTENCES.values()][first:]))
    assert packaged(text).find(["pneumonia"])["pneumonia"].verdict == [*SENTENCES][first]


def test_a_concepts_name_is_a_term_unless_it_is_a_code(packaged):
    terms = {"fever": ["pyrexia"], "2": ["cough"], "infection": ["fever"]}
    findings = packaged("Fever for 2 days.").find(terms)
    assert [len(each.mentions) for each in findings.values()] == [1, 0, 1]


def test_a_list_that_changes_between_calls_is_read_again(packaged):
    document, terms = packaged("A cough."), {"sign": ["rash"]}
    assert document.find(terms)["sign"].verdict == "unmentioned"
    terms["sign"].append("cough")
    assert document.find(terms) == document.find(pickle.loads(pickle.dumps(Terms(terms))))
    assert document.find(terms)["sign"].verdict == "present"


@pytest.mark.parametrize("terms", [[], [" "], [None], {1: ["a"]}, {"a": 5}, 5, ["a" * 2000]])
def test_bad_terms_are_refused(packaged, terms):
    with pytest.raises(InputError, match="term|concept"):
        packaged("Fine.").find(terms)


@given(text=st.text("ab s-'\n\t.\xad\u0301é\u200b", max_size=30))
def test_mentions_never_overlap(packaged, text):
    findings = packaged(text).find(["a", "ab", "a b", "b-a", "abs a"])
    spans = sorted({(m.start, m.end) for each in findings.values() for m in each.mentions})
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges) and all(0 <= start < end <= len(text) for start, end in spans)
