import subprocess
import sys

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.annotation import NOT_IN_WORD, Negation, Piece, Sentence, Source, whole_tokens
from negation_parsing.corpora.formats.jsonl import sentences_of_record
from negation_parsing.reports import marked_text, notebook_html
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.terminal import marked_lines


@pytest.mark.parametrize(
    "text, parts, expected",
    [
        ("He was unhappy.", (["un"], ["He was", "happy"], ["happy"]), "[He was] {un}[<happy>]."),
        ("No.", (["No"],), "{No}."),
        ("It  is\nnot\xa0so.", (["not"], ["It  is", "so"]), "[It  is]\n{not}\xa0[so]."),
        ("neither A nor B", (["neither", "nor"], ["A", "B"]), "{neither} [A] {nor} [B]"),
        ("so carelessly", (["less"], ["care", "ly"]), "so [care]{less}[ly]"),
        ("it is not so", (["not"], ["it is not so"]), "[it is {not} so]"),
        ("not a b c", (["not"], ["a b"], ["b c"]), "{not} [a <b>]< c>"),
        ("not \x1b[2J", (["not"],), "{not} ␛[2J"),
    ],
)
def test_marked_text(record, text, parts, expected):
    [sentence] = sentences_of_record(record(text, [parts]))
    assert marked_text(sentence, sentence.negations[0]) == expected


def test_marked_text_leaves_out_the_rest_of_the_document():
    sentence = Sentence(("Not", "me", "."), source=Source("Hi. Not  me. Bye."), starts=(4, 9, 11))
    assert marked_text(sentence, Negation((Piece(0, "Not"),))) == "{Not}  me."


@given(st.lists(st.sets(st.integers(0, 5), min_size=1), min_size=3, max_size=3))
def test_any_overlap_marks_exactly_its_words(positions):
    tokens = tuple("abcdef")
    negation = Negation(*(whole_tokens(tokens, part) for part in positions))
    fragment = lxml.html.fromstring(notebook_html([Sentence(tokens, (negation,))]))
    [line] = fragment.find_class("np-text")
    assert line.text_content() == "a b c d e f"
    for role, part in zip(("cue", "scope", "event"), positions, strict=True):
        marked = " ".join(mark.text_content() for mark in line.find_class(f"np-{role}"))
        assert marked.split() == [tokens[position] for position in sorted(part)]


@pytest.mark.parametrize(
    "sentences, expected",
    [
        ([], "There is no text"),
        ([Sentence(())], "no negation"),
        ([Sentence(("Hi",), annotation={})], "unlabelled"),
        ([Sentence(("Hi",), annotation={"speculation": ()})], "Unlabelled for negation"),
        ([Sentence(("Hi",))] * 203, "Not drawn: 3 more sentences"),
        ([Sentence(("no",), (Negation((Piece(0, "x", NOT_IN_WORD),)),))], "“x” is not in “no”"),
    ],
)
def test_a_notebook_says_what_is_missing(sentences, expected):
    assert expected in notebook_html(sentences)


def test_marked_lines_name_every_phenomenon_but_negation(flagged):
    assert [
        line for sentence in sentences_of_record(flagged) for line in marked_lines(sentence)
    ] == [
        "[She] {denies} [fever].",
        "Her mother {had} [gout].  (historical)",
        "Her {mother} had [gout].  (other_person)",
        "The cough {is} [mild].  (text)",
    ]


def test_a_notebook_draws_targets_and_entities_with_their_flags(flagged):
    fragment = lxml.html.fromstring(notebook_html(sentences_of_record(flagged)))

    def texts(element, name):
        return [found.text_content() for found in element.find_class(name)]

    targets = [(mark.text, *texts(mark, "np-flag")) for mark in fragment.find_class("np-target")]
    assert targets == [
        *(("fever", "negated"), ("gout", "historical"), ("gout", "other person")),
        *(("mild", "text"), ("target",)),
    ]
    assert [texts(sentence, "np-entity") for sentence in fragment.find_class("np-sentence")] == [
        ["fever negated"],
        ["gout <b> historical other person"],
        ["cough no flag"],
    ]
    assert fragment.xpath("//small/@title") == ["“denies”"]


def test_a_target_that_holds_its_cue_is_drawn_without_a_scope():
    tokens = ("Chronic", "gout")
    cue, scope, target = (whole_tokens(tokens, positions) for positions in ([0], [1], [0, 1]))
    instances = {"historical": [Negation(cue, scope, target=target)]}
    fragment = lxml.html.fromstring(notebook_html([Sentence(tokens).with_annotation(instances)]))
    (sentence,) = fragment.find_class("np-sentence")
    (mark,) = sentence.find_class("np-target")
    assert [found.text for found in mark.find_class("np-cue")] == ["Chronic"]
    assert not sentence.find_class("np-scope")


@pytest.mark.parametrize(
    "text, direction",
    [
        ("لا أحب Microsoft Internet Explorer", "rtl"),
        ("Microsoft Internet Explorer لا يعمل", "rtl"),
        ("iPhone لا يعمل", "rtl"),
        ("He never said مرحبا بكم في بيتنا الجميل الجديد", "ltr"),
        ("مرحبا is not rude", "ltr"),
        ("12 لا .", "rtl"),
        ("½ —", "ltr"),
    ],
)
def test_a_foreign_name_or_quotation_does_not_turn_the_sentence(text, direction):
    assert Excerpt(Sentence(tuple(text.split()))).direction == direction


def test_drawing_imports_no_model_code():
    code = (
        "import sys, negation_parsing.cli.view; assert not {'torch', 'allennlp'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
