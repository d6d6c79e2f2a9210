import subprocess
import sys

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.annotation import NOT_IN_WORD, Negation, Piece, Sentence, Source, whole_tokens
from negation_parsing.corpora.formats.jsonl import sentences_of_record
from negation_parsing.reports import marked_text, notebook_html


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
        marked = " ".join(one.text_content() for one in line.find_class(f"np-{role}"))
        assert marked.split() == [tokens[position] for position in sorted(part)]


@pytest.mark.parametrize(
    "sentences, expected",
    [
        ([], "There is no text"),
        ([Sentence(())], "no negation"),
        ([Sentence(("Hi",), annotated=())], "unlabelled"),
        ([Sentence(("Hi",), annotated=("speculation",))], "Unlabelled for negation"),
        ([Sentence(("Hi",))] * 203, "Not drawn: 3 more sentences"),
        ([Sentence(("no",), (Negation((Piece(0, "x", NOT_IN_WORD),)),))], "“x” is not in “no”"),
    ],
)
def test_a_notebook_says_what_is_missing(sentences, expected):
    assert expected in notebook_html(sentences)


def test_drawing_imports_no_model_code():
    code = (
        "import sys, negation_parsing.cli.view; assert not {'torch', 'allennlp'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
