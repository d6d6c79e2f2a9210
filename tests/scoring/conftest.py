import pytest
from hypothesis import strategies as st

from negation_parsing.annotation import Negation, Piece, Sentence
from negation_parsing.corpora.formats import starsem

TAGGED = [
    ("unfair", "JJ"),
    ("Mr.", "NNP"),
    (",", ","),
    ("U.S.", "NNP"),
    ("'", "POS"),
    ("-LRB-", "-LRB-"),
    ("é.", "NN"),
]


@pytest.fixture(scope="session")
def sentence():
    """Builds a sentence from its words and one line of marks for each instance.

    A mark holds C, S or E for each part that the word is in, or is `_`. `C=un+S=fair` marks pieces.
    """

    def negation(tokens, marks):
        parts = {"C": [], "S": [], "E": []}
        for token, (word, mark) in enumerate(zip(tokens, marks.split(), strict=True)):
            for roles, _, text in (piece.partition("=") for piece in mark.split("+")):
                for role in roles.strip("_"):
                    parts[role].append(Piece(token, text or word, word.find(text)))
        return Negation(*map(tuple, parts.values()))

    def build(words, *instances):
        tokens = tuple(words.split())
        return Sentence(tokens, tuple(negation(tokens, marks) for marks in instances))

    return build


@pytest.fixture
def write(tmp_path):
    """Writes sentences as a *SEM file."""

    def run(name, sentences, final_blank_line=True):
        text = "".join(
            starsem.format_sentence(sentence, index) for index, sentence in enumerate(sentences)
        )
        (tmp_path / name).write_text(text if final_blank_line else text[:-1], encoding="utf-8")
        return tmp_path / name

    return run


@pytest.fixture(scope="session")
def aligned():
    """A strategy for gold and system sentences, short enough that their parts often collide."""

    def sentences(random, size):
        tokens, tags = zip(*random.sample(TAGGED, size), strict=True)

        def part(least):
            chosen = sorted(random.sample(range(size), random.randint(least, min(size, 2))))
            return tuple(Piece(i, tokens[i][: random.choice([2, 9, 9, 9])]) for i in chosen)

        def instance(like):
            fresh = part(1), part(0), part(0)
            if not like:
                return fresh
            return tuple(map(random.choice, zip(fresh, *[random.choice(like)] * 2, strict=True)))

        gold = [instance(None) for _ in range(random.randint(0, 3))]
        system = [instance(gold) for _ in range(random.randint(0, 3))]
        return [
            Sentence(tokens, tuple(Negation(*parts) for parts in side), tags=tags)
            for side in (gold, system)
        ]

    def corpus(random, length):
        pairs = [sentences(random, random.randint(1, 5)) for _ in range(length)]
        return [gold for gold, _ in pairs], [system for _, system in pairs]

    return st.builds(corpus, st.randoms(use_true_random=True), st.integers(1, 12))
