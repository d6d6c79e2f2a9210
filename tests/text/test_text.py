import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import InputError
from negation_parsing.annotation import Source
from negation_parsing.text import sentences_of
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.windows import windows


def split(text):
    return [" ".join(sentence.tokens) for sentence in sentences_of(Source(text))]


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("It isn’t Ann’s.", "It is n’t Ann ’s ."),
        ("i dont know, CANT say", "i do nt know , CA NT say"),
        ("We want a front tent", "We want a front tent"),
        ("it don`t work", "it do n`t work"),
        ('He said "no" and “never.”', 'He said " no " and “ never . ”'),
        ("not\u00a0here\u200bnow", "not here now"),
        ("bad—not good…no👍🏽", "bad — not good … no 👍🏽"),
        ("cafe\u0301 closed/not open", "cafe\u0301 closed/ not open"),
    ],
)
def test_tokens_match_the_corpus(text, tokens):
    assert split(text) == [tokens]


@pytest.mark.parametrize(
    "text, sentences",
    [
        ("No rain. Much sun! Why?", ["No rain .", "Much sun !", "Why ?"]),
        ("Dr. Lee saw no E. coli in No. 5.", ["Dr. Lee saw no E. coli in No. 5 ."]),
        ("It did not\nrain on\r\nMonday.", ["It did not rain on Monday ."]),
        ("No fever\nCough at night", ["No fever", "Cough at night"]),
        ("no fever\r\n\r\ncough", ["no fever", "cough"]),
        (
            "Notes\n- no fever\n- cough\n2) rash",
            ["Notes", "-", "no fever", "-", "cough", "2 )", "rash"],
        ),
        ("！ No。Yes", ["！", "No。", "Yes"]),
        ("No cough\n2 tablets", ["No cough", "2 tablets"]),
        ("No copy of\nThe Times", ["No copy of The Times"]),
        ("Smoker: no\nShe runs", ["Smoker : no", "She runs"]),
        (
            "The printer that we bought in\nthe autumn does not support\nWindows or Linux.",
            ["The printer that we bought in the autumn does not support Windows or Linux ."],
        ),
        ("## No issues\niOS runs", ["# #", "No issues", "iOS runs"]),
        ("# No title\nsome text", ["#", "No title", "some text"]),
        ("It never came.We left.", ["It never came .", "We left ."]),
        ("Ask Prof.Lee today.", ["Ask Prof.Lee today ."]),
        (
            "After a very long day of walking in the hills we never saw\nPeter again.",
            ["After a very long day of walking in the hills we never saw Peter again ."],
        ),
        (" \r\n\t\u200b", []),
    ],
)
def test_sentences(text, sentences):
    assert split(text) == sentences


_AWKWARD = [
    *"\"'`’“.!?:,()-…\n\r \u00a0\x85\x1c\x00。！",
    "''",
    "n't",
    "cannot",
    "No",
    "dont",
    "'tis",
]


@given(st.lists(st.one_of(st.sampled_from(_AWKWARD), st.text(max_size=3))).map("".join))
def test_tokens_are_all_of_the_text_at_their_offsets(text):
    position = 0
    skipped = ""
    for sentence in sentences_of(Source(text)):
        for token, start in zip(sentence.tokens, sentence.starts, strict=True):
            assert start >= position
            assert token.split() == [token] == [text[start : start + len(token)]]
            skipped += text[position:start]
            position = start + len(token)
    assert all(c.isspace() or c in "\u200b\ufeff\x00" for c in skipped + text[position:])


@pytest.mark.parametrize("stretch", [1, 17, 50, 20_000])
def test_a_long_paragraph_splits_the_same_in_stretches(stretch, monkeypatch):
    monkeypatch.setattr("negation_parsing.text.sentences._STRETCH_CHARACTERS", stretch)
    expected = ["Dr. Lee saw no E. coli .", "Why ?", '" It is not . "'] * 30
    assert split('Dr. Lee saw no E. coli. Why? "It is not." ' * 30) == expected


def test_an_endless_word_is_refused():
    with pytest.raises(InputError, match="10,000 characters without a space, from character 3"):
        split("no " + "x" * 1_000_000)


@pytest.mark.parametrize(
    "tokens, words",
    [
        ("`` It is n’t ''", '" It is n\'t "'),
        ("I do nt", "I do n't"),
        ("nt 21 nt NT", "nt 21 nt NT"),
        ("IT IS NOT HERE .", "It is not here ."),
        ("NO levels rose", "NO levels rose"),
        ("cafe\u0301 \ud800", "café ?"),
    ],
)
def test_normalisation(tokens, words):
    assert normalise(tokens.split()) == words.split()


@given(st.integers(1, 300), st.integers(1, 40))
def test_windows_keep_each_position_once_with_context(length, size):
    found = windows(length, size)
    assert [position for window in found for position in window.kept] == list(range(length))
    for read, kept in found:
        assert len(read) <= size and read.start >= 0 and read.stop <= length
        assert read.start == 0 or kept.start - read.start >= size // 4
        assert read.stop == length or read.stop - kept.stop >= size // 4
