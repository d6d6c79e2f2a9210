import itertools
import subprocess
import sys

import pytest

import negation_parsing
from negation_parsing import Document, InputError, Negation, Span
from negation_parsing.corpora import read_corpus
from negation_parsing.text import segment


def cues(document):
    return [negation.cue[0].text for negation in document.negations]


def test_offsets_index_the_original_text(model):
    text = "👩‍👩‍👧 Cafe\u0301\r\n\r\nIt\u00a0didn’t\r\nopen. They NEVER came. I dont care."
    document = model(text)
    assert document.text == text and cues(document) == ["n’t", "NEVER", "nt"]
    for negation in document.negations:
        assert 0.5 <= negation.confidence <= 1 and negation.scope
        assert all(
            text[start:end] == words
            for start, end, words in negation.cue + negation.scope + negation.event
        )


@pytest.mark.parametrize("text", ["", " \r\n", {"tokens": []}, {"tokens": [""]}, "\u200b"])
def test_blank_text_has_no_negations(model, text):
    assert model(text).to_json()["negations"] == []


def test_an_iterable_is_read_lazily_and_in_order(model):
    texts = (f"Number {n} is{' not' * (n % 2)} here." for n in itertools.count())
    documents = list(itertools.islice(model(texts), 300))
    assert [document.text.split()[1] for document in documents] == [str(n) for n in range(300)]
    assert ["not" in cues(document) for document in documents] == [False, True] * 150


def test_endless_blank_input_is_lazy_too(model):
    assert next(model(itertools.repeat(""))).negations == ()


def test_a_long_document_is_its_sentences_together(archive, model):
    sentence = "The door did not open. "
    document = negation_parsing.load(archive, batch_size=7)(sentence * 100)
    start = model(sentence).negations[0].cue[0].start
    found = [negation.cue[0].start for negation in document.negations]
    assert found == [start + index * len(sentence) for index in range(100)]


def test_a_run_on_sentence_is_read_to_its_end(model):
    text = "the cat and the dog " * 1000 + "did not come"
    assert model(text).negations[-1].cue == (Span(len(text) - 8, len(text) - 5, "not"),)


@pytest.mark.parametrize(
    "text", ["It is\x00 not here.", "It is not \ud83d here.", "not " + "é" * 9999]
)
def test_odd_characters_give_a_result(model, text):
    assert "not" in cues(model(text))


@pytest.mark.parametrize(
    "bad, message",
    [
        ("x" * 1_000_000, "without a space"),
        ("word " * 10_001, "the limit is 10,000"),
        ({"tokens": ["x" * 10_001]}, "more than 10,000 characters"),
        ({"text": None}, "must be a string"),
        (b"not", "not bytes"),
        (["fine", None], "item 1: expected a string"),
    ],
    ids=range(6),
)
def test_bad_input_gets_one_clear_error(model, bad, message):
    with pytest.raises(InputError, match=message):
        list(model(bad))


TEXT = "A cough, but no high fever. Painless swelling."
DOCUMENT = Document(
    TEXT,
    segment(TEXT),
    {
        "negation": (
            Negation((Span(13, 15, "no"),), (Span(16, 26, "high fever"),)),
            Negation((Span(32, 36, "less"),), (Span(28, 32, "Pain"),)),
        )
    },
)


@pytest.mark.parametrize(
    "phrase, negated",
    [
        ("fever", True),
        ("no  high FEVER", True),
        ("painless", True),
        ("cough", False),
        ("no", False),
        ("Painless swelling", False),
    ],
)
def test_is_negated(phrase, negated):
    assert DOCUMENT.is_negated(phrase) is negated


def test_is_negated_takes_offsets_and_refuses_what_it_cannot_answer():
    assert DOCUMENT.is_negated(21, 26) and not DOCUMENT.is_negated(2, 7)
    for arguments in ("rash",), ("",), (3,), (40, 400):
        with pytest.raises(InputError):
            DOCUMENT.is_negated(*arguments)
    with pytest.raises(InputError, match="does not mark speculation"):
        DOCUMENT.is_speculated("fever")


def test_a_document_draws_itself():
    assert str(DOCUMENT) == "A cough, but {no} [high fever].\n[Pain]{less} swelling."
    html = Document.from_record({"text": "<script>alert(1)</script>"})._repr_html_()
    assert "<script" not in html and "alert" in html


def test_the_api_imports_torch_only_to_load():
    code = "import sys; from negation_parsing import *; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_mixed_precision_gives_nearly_the_same_answers(archive, model, root):
    """On the CPU, which stands in for a GPU."""
    dev = read_corpus(root / "fixtures/sample#dev").sentences
    mixed = negation_parsing.load(archive, "cpu")
    assert not mixed._model.model.mixed_precision
    mixed._model.model.mixed_precision = True
    full, half = (list(annotator.annotate_sentences(dev)) for annotator in (model, mixed))
    assert sum(a == b for a, b in zip(full, half, strict=True)) > 0.9 * len(dev)
    assert [n.confidence for sentence in full for n in sentence.negations] != [
        n.confidence for sentence in half for n in sentence.negations
    ]
