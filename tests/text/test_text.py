import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing import InputError
from negation_parsing.annotation import Source
from negation_parsing.text import sentences_of
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.patterns import INVISIBLE
from negation_parsing.text.tokens import token_spans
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
        ("cafe\u0301 closed/not open", "cafe\u0301 closed / not open"),
        ("It is _not_ so, *not* so, __never.__", "It is _ not _ so , * not * so , __ never . __"),
        ("_don't_ use snake_case", "_ do n't _ use snake_case"),
        ("is \u200fnot\u200f, don't\u2060 go", "is not , do n't go"),
        ("As is his wont, i wont buy", "As is his wont , i wo nt buy"),
        (
            "fever/no nausea:none pain,no cough,,no",
            "fever / no nausea : none pain , no cough , , no",
        ),
        ("rash=no, itch-none, ache.no", "rash = no , itch - none , ache . no"),
        ("0=no pain", "0 = no pain"),
        ("(-)cough +fever/-chills ?pneumonia", "( - ) cough + fever / - chills ? pneumonia"),
        ("-fever/+chills", "- fever / + chills"),
        ("-ve +ve w/o r/o s/p h/o n/v/d and/or", "-ve +ve w/o r/o s/p h/o n/v/d and/or"),
        ("CD4+/CD8- +/- -5 (IL-2)-driven no-no", "CD4+/CD8- +/- -5 ( IL-2 ) -driven no-no"),
        ("Seen: 1.No mass at 1.5 cm", "Seen : 1. No mass at 1.5 cm"),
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
        ("1.No sign of it.", ["1 .", "No sign of it ."]),
        ("-No ascites\n-Small cyst", ["-", "No ascites", "-", "Small cyst"]),
        ("+fever\n-chills", ["+ fever", "- chills"]),
        ("No rain.\u200f Much sun.", ["No rain .", "Much sun ."]),
        ("**No rain.** Much sun.", ["* * No rain . * *", "Much sun ."]),
        ("Chest pain? No. Falls? Yes.", ["Chest pain ? No .", "Falls ? Yes ."]),
        ("Smoker? Never", ["Smoker ? Never"]),
        ("Smoker? No\r\nFalls? Yes", ["Smoker ? No", "Falls ? Yes"]),
        ("smoker? no\nfalls? yes", ["smoker ? no", "falls ? yes"]),
        ("Fever: no\nCough at night", ["Fever : no", "Cough at night"]),
        ("Is it good? No, it is awful.", ["Is it good ?", "No , it is awful ."]),
        ("Why? No one knows.", ["Why ?", "No one knows ."]),
        ("There is no mass. Effusion is seen.", ["There is no mass .", "Effusion is seen ."]),
        ("No vitamin D. Gout was found.", ["No vitamin D .", "Gout was found ."]),
        ("No E. coli or S. aureus. The end", ["No E. coli or S. aureus .", "The end"]),
        ("Ask J. A. Smith. Sample no. 4 grew", ["Ask J. A. Smith .", "Sample no. 4 grew"]),
        ("I don't. Holmes does.", ["I do n't .", "Holmes does ."]),
        ('"Not Mr. Holmes!" Yes.', ['" Not Mr. Holmes ! "', "Yes ."]),
        ("no distress\nleg swelling\nno rash", ["no distress", "leg swelling", "no rash"]),
    ],
)
def test_sentences(text, sentences):
    assert split(text) == sentences


_AWKWARD = [
    *"\"'`’“.!?:,()-…\n\r \u00a0\x85\x1c\x00\u2060。！_*/+",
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
    assert all(c.isspace() or c in INVISIBLE for c in skipped + text[position:])


def test_a_long_paragraph_splits_the_same_throughout():
    expected = ["Dr. Lee saw no E. coli .", "Why ?", '" It is not . "'] * 30
    assert split('Dr. Lee saw no E. coli. Why? "It is not." ' * 30) == expected


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("closed/not _open_ -induced 1.No", "closed/ not _open_ -induced 1.No"),
        (
            "GFP::D-mib at 10:30, 1,000 etc. (p<0.5).",
            "GFP : :D-mib at 10:30 , 1,000 etc. ( p < 0.5 ) .",
        ),
        ("'the dogs' bowl'--gonna...", "' the dogs ' bowl ' -- gon na ..."),
    ],
)
def test_a_corpus_keeps_the_treebanks_tokens(text, tokens):
    assert [text[start:end] for start, end in token_spans(text)] == tokens.split()


def test_splitting_needs_no_nltk():
    program = """
import sys
from negation_parsing.annotation import Source
from negation_parsing.text import sentences_of
assert len(list(sentences_of(Source("It isn't. It is.")))) == 2
assert "nltk" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_an_endless_sentence_is_refused_before_it_is_built():
    text = "Fine. " + "word " * 400_000
    tracemalloc.start()
    with pytest.raises(InputError, match="from character 6 has more than 10,000 tokens"):
        split(text)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * len(text)  # One copy of the line. Its tokens would take twenty times that.


def test_the_limit_itself_is_allowed_and_a_corpus_may_pass_it():
    assert len(split("word " * 10_000)) == 1
    [sentence] = sentences_of(Source("word " * 10_001), bounded=False)
    assert len(sentence.tokens) == 10_001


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
        ("room № 92", "room # 92"),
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
