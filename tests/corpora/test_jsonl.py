import json

import pytest

from negation_parsing.annotation import NEGATION, PHENOMENA, Source
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.errors import InputError
from negation_parsing.text import sentences_of


def line(text="It is not so.", **keys):
    return json.dumps({"text": text, **keys}) + "\n"


def cue(start, end, **keys):
    return [{"cue": [{"start": start, "end": end, **keys}]}]


def test_records_become_sentences(formats, show):
    sentences = read_corpus(formats / "records.jsonl").sentences
    assert list(map(show, sentences)) == [
        ["un | The café was heated | heated"],
        ["not | We did stay long | stay"],
        ["No | e-mail came."],
        [],
    ]
    assert [sentence.annotated for sentence in sentences] == [(NEGATION,)] * 3 + [PHENOMENA]
    assert sentences[0].source is sentences[1].source


def test_writing_keeps_a_record(formats, tmp_path):
    write_corpus(read_corpus(formats / "records.jsonl"), tmp_path / "a", "jsonl")
    before, after = (
        json.loads(path.read_bytes().splitlines()[0])
        for path in (formats / "records.jsonl", tmp_path / "a")
    )
    assert after == before


def test_a_missing_key_is_unlabelled_and_blank_text_is_reported(save):
    corpus = read_corpus(save("a", line() + line(" ") + line(negations=[])))
    assert [sentence.annotated for sentence in corpus] == [(), (NEGATION,)]
    assert [dropped.location[-3:] for dropped in corpus.dropped] == ["a:2"]


def test_offsets_with_a_point_and_other_spaces_in_a_quotation(save, show):
    path = save("a", line("It is no\xa0more.", negations=cue(6.0, 13.0, text="no more")))
    assert list(map(show, read_corpus(path))) == [["no more"]]


def test_an_instance_across_sentences_joins_them(save):
    negations = [{**cue(0, 2)[0], "scope": [{"start": 3, "end": 14}]}]
    corpus = read_corpus(save("a", line("No tea. Or jam. We left.", negations=negations)))
    assert [len(sentence.tokens) for sentence in corpus] == [6, 3]


@pytest.mark.parametrize(
    "text", ["zero\u200bwidth", "\ufeffmarked", "a\x00b", "a\u2028b\x85c", "half \ud83d", " pad "]
)
def test_what_is_written_can_be_read(tmp_path, text):
    sentences = list(sentences_of(Source(text)))
    write_corpus(sentences, tmp_path / "a", "jsonl")
    assert [(s.text, s) for s in read_corpus(tmp_path / "a")] == [(text, s) for s in sentences]


@pytest.mark.parametrize(
    "bad, message",
    [
        ('{"text": ', "invalid JSON"),
        ("[1]", "expected a JSON object"),
        ('{"txt": "a"}', "found 'txt'"),
        (line(None), '"text" must be a string'),
        (line(format_version=2), "format version 2"),
        (line(tokens=["Other"]), "do not spell out"),
        (line(negation=[]), 'should be "negations"'),
        (line(negations=None), "must be a list"),
        (line(negations=[{}]), 'no "cue"'),
        (line(negations=[{"cues": []}]), 'unknown key "cues"'),
        (line(negations=cue(6, 99)), "not a span"),
        (line(negations=cue("6", 9)), "whole numbers"),
        (line(negations=cue(6.5, 9)), "whole numbers"),
        (line(negations=cue(5, 8, text="not")), "covers other words"),
        (line(negations=cue(2, 3)), "covers no token"),
    ],
)
def test_errors_name_the_line(save, bad, message):
    with pytest.raises(InputError, match=f"a.jsonl:2: .*{message}"):
        read_corpus(save("a.jsonl", line() + bad))


@pytest.mark.parametrize("text", ["It is\u200f not\u2060 so.", "so " * 10_001 + "not"])
def test_invisible_characters_and_a_very_long_sentence_read_back(tmp_path, text):
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    first.write_text(json.dumps({"text": text, "negations": []}))
    write_corpus(read_corpus(str(first)).sentences, second, "jsonl")
    assert [sentence.text for sentence in read_corpus(str(second))] == [text]
