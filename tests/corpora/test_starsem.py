import pytest

from negation_parsing.annotation import NEGATION, Negation, Piece, Sentence, whole_tokens
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.errors import InputError


@pytest.fixture(scope="module")
def sample(formats):
    return read_corpus(formats / "starsem.txt")


@pytest.fixture(scope="module")
def text(formats):
    return (formats / "starsem.txt").read_text(encoding="utf-8")


ODDITIES = {
    "no negation": [],
    "prefix": ["un | The pilot was well | well"],
    "infix": ["less | She rowed tire | tire"],
    "affix without event": ["ir | an regular tide"],
    "scope cell with the affix": ["in | The delay seemed indefinite | definite"],
    "cell without the full stop": ["never | Mr Oakes sailed | sailed"],
    "discontinuous cue": ["neither nor | The boat was fast dry"],
    "multi-word cue": ["by no means | It is calm | calm"],
    "empty scope": ["No"],
    "multi-token event": ["n't | They did cast off | cast off"],
    "columns not in cue order": [
        "never | he rests | rests",
        "not | I do think he never rests | think",
    ],
}


@pytest.mark.parametrize("index, expected", list(enumerate(ODDITIES.values())), ids=list(ODDITIES))
def test_oddities(sample, show, index, expected):
    assert show(sample.sentences[index]) == expected
    assert sample.sentences[index].annotated == (NEGATION,)


def test_pieces_keep_their_place_in_the_word(sample):
    [negation] = sample.sentences[2].negations
    assert (negation.cue, negation.event) == ((Piece(2, "less", 4),), (Piece(2, "tire", 0),))


def test_a_stem_is_sought_after_its_prefix(save):
    [sentence] = read_corpus(save("a.txt", "d 0 0 inin _ _ _ in in _"))
    assert sentence.negations[0].scope == (Piece(0, "in", 2),)


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "extra blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n \n\t\n") + "\n\n",
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "spaces": lambda text: text.replace("\t", "   "),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=list(SAVED_AS))
def test_layout_changes_nothing(sample, text, save, change):
    corpus = read_corpus(save("a.txt", change(text)))
    assert corpus.sentences == sample.sentences
    assert [(s.document, s.parses) for s in corpus] == [(s.document, s.parses) for s in sample]


def test_writing_gives_the_same_bytes_and_a_final_blank_line(sample, text, tmp_path):
    write_corpus(sample, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == (text + "\n").encode()
    assert sample.ends_without_blank_line
    assert not read_corpus(tmp_path / "a.txt").ends_without_blank_line


def test_seven_columns_are_unlabelled_not_negation_free(formats):
    corpus = read_corpus(formats / "unlabelled.txt")
    assert [sentence.annotated for sentence in corpus] == [(), ()]
    with pytest.raises(InputError, match="unlabelled.txt:1: this sentence is unlabelled"):
        corpus.require(NEGATION)


@pytest.mark.parametrize("word", ["_", "***", "#1", "a\xa0b", "a\x85b"])
@pytest.mark.parametrize("format_name", ["starsem", "graph"])
def test_words_that_look_like_markup(tmp_path, word, format_name):
    tokens = (word, "not", word)
    negation = Negation(whole_tokens(tokens, [1]), whole_tokens(tokens, [0]))
    sentences = [Sentence(tokens, (negation,), document="#1"), Sentence(tokens, document="#1")]
    write_corpus(sentences, tmp_path / "a", format_name)
    assert read_corpus(tmp_path / "a").sentences == sentences


FIRST = "d 0 0 Go _ _ _ ***\n"


@pytest.mark.parametrize(
    "content, message",
    [
        (FIRST + "d 0 1 on\n", ":2: a row needs at least 7 columns"),
        (FIRST + "d 0 2 on _ _ _ ***\n", ":2: expected token number 1"),
        (FIRST + "d 0 1 on _ _ _ _ _ _\n", ":2: this row has 10 columns"),
        (FIRST + "d 0 1 on _ _ _ **\n", ":2: after the seventh column"),
        (FIRST + "\nd 1 0 on _ _ _\n", ":3: the file mixes labelled"),
        (FIRST + "\nd 1 0 on _ _ _ _ on _\n", ":3: a negation of this sentence has no cue"),
        ("d 0 0 Go _ _ _ *** _ _\n", ":1: .* must be the last column"),
        (FIRST.encode() + b"d 0 1 caf\xe9 _ _ _ ***\n", ":2: this is not UTF-8"),
    ],
)
def test_errors_name_the_line(save, content, message):
    with pytest.raises(InputError, match="a.txt" + message):
        read_corpus(save("a.txt", content))
