"""A heading's cue reaches its list, and an item's cue its heading."""

import json

import pytest

from negation_parsing import Annotator, Negation
from negation_parsing.annotation import whole_tokens
from negation_parsing.corpora import read_corpus
from negation_parsing.documents.spans import spans_by_phenomenon
from negation_parsing.inference.sentence_wrapper import SentenceWrapper
from negation_parsing.text.languages import ENGLISH


class RuleModel:
    """*Denies* negates the words after it, and *none* the words before it."""

    phenomena = ("negation",)
    language, affixes = ENGLISH, ENGLISH.affixes

    def __init__(self, marks_targets=True):
        self.marks_targets = marks_targets
        self.tokens_read = 0

    def annotate(self, sentences, gold_cues=False):
        self.tokens_read += sum(len(sentence.tokens) for sentence in sentences)
        return [
            sentence.with_annotation({"negation": self._negations(sentence.tokens)})
            for sentence in sentences
        ]

    def _negations(self, tokens):
        for cue, token in enumerate(tokens):
            if token in ("denies", "none"):
                places = range(cue) if token == "none" else range(cue + 1, len(tokens))
                scope = whole_tokens(tokens, [place for place in places if tokens[place].isalnum()])
                target = scope if self.marks_targets else None
                yield Negation(whole_tokens(tokens, [cue]), scope, (), 0.5, target)


def annotator(model, batch_size=256):
    return Annotator(SentenceWrapper(model, batch_size))


def targets(negations):
    return [[span.text for span in negation.target] for negation in negations]


@pytest.mark.parametrize("batch_size", [1, 256])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("marker", ["- ", "  * ", "•", "1. ", ""])
def test_a_headings_cue_reaches_each_item_and_no_further(marker, line_end, batch_size):
    lines = ["Patient denies:", f"{marker}fever", f"{marker}chest pain", "", "She has a cough."]
    document = annotator(RuleModel(), batch_size)(line_end.join(lines))
    assert targets(document.negations) == [["fever", "chest pain"]]
    assert document.is_negated("fever") and document.in_scope("chest pain")
    assert not document.is_negated("cough")


def test_an_items_cue_reaches_its_own_heading():
    document = annotator(RuleModel())("Allergies:\n- none\nMedication:\n- aspirin")
    assert targets(document.negations) == [["Allergies"]]
    assert document.status("Allergies").cues["negated"][0].text == "none"


def test_a_list_is_read_once_without_targets_or_when_it_is_given_as_one_sentence():
    text = "Patient denies:\n- fever"
    without_targets, with_targets = RuleModel(marks_targets=False), RuleModel()
    assert not annotator(without_targets)(text).is_negated("fever")
    annotator(with_targets)({"sentence": text})
    assert without_targets.tokens_read == with_targets.tokens_read == 5


@pytest.mark.parametrize(
    "text",
    [
        "Seen today. Patient denies:\n- fever\n- chest pain\n\nShe has a cough.",
        "Seen today.\nAllergies:\n- none\n- none\n\nShe has a cough.",
    ],
)
def test_links_survive_sentences_and_json(text, tmp_path):
    document = annotator(RuleModel())(text)
    (tmp_path / "answer.jsonl").write_text(json.dumps(document.to_json()), "utf-8")
    for sentences in document.to_sentences(), read_corpus(tmp_path / "answer.jsonl").sentences:
        assert [bool(sentence.negations) for sentence in sentences] == [False, True, False]
        negations = spans_by_phenomenon(sentences, ["negation"])["negation"]
        assert negations == document.negations
        assert targets(negations) == targets(document.negations)


@pytest.mark.parametrize("heading, item", [("Patient denies:", "fever"), ("Allergies:", "none")])
def test_work_grows_with_the_number_of_items(count_calls, heading, item):
    def cost(items):
        model = RuleModel()

        def work():
            document = annotator(model)(heading + f"\n- {item}" * items)
            assert sum(map(len, targets(document.negations))) == items
            assert len(document.to_sentences()) == 1

        return count_calls(work), model.tokens_read

    for few, many in zip(cost(100), cost(1000), strict=True):
        assert many < 12 * few


class BackgroundModel:
    """*Gout* is its own historical cue unless it is today's, and *pipe* is one among habits."""

    phenomena = ("historical",)
    marks_targets = True
    language, affixes = ENGLISH, ENGLISH.affixes

    def annotate(self, sentences, gold_cues=False):
        return [
            sentence.with_annotation({"historical": self._instances(sentence.tokens)})
            for sentence in sentences
        ]

    def _instances(self, tokens):
        is_cue = {"gout": "Today" not in tokens, "pipe": "Habits" in tokens}
        for place, token in enumerate(tokens):
            if is_cue.get(token):
                word = whole_tokens(tokens, [place])
                yield Negation(word, target=word)


@pytest.mark.parametrize("between", [" ", "\n- "])
@pytest.mark.parametrize(
    "heading, item, expected",
    [("Today", "gout", []), ("Other", "gout", [["gout"]]), ("Habits", "pipe", [["pipe"]])],
)
def test_the_heading_decides_on_a_cue_in_its_own_target(heading, between, item, expected):
    document = annotator(BackgroundModel())(f"{heading}:{between}{item}")
    assert targets(document.instances("historical")) == expected
