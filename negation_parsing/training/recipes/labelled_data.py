"""The sentences with cues and targets that a recipe trains on, besides ConanDoyle-neg."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from negation_parsing.annotation import FLAGS, NEGATION, Negation, Piece, Sentence, in_order
from negation_parsing.common.installing import shipped_folder
from negation_parsing.corpora import read_corpus
from negation_parsing.training.recipes import RECIPE_DATA
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.public_data import read_chia, read_phee
from negation_parsing.training.recipes.raw_text import RawSentence

PHENOMENA = in_order(FLAGS.values())
WRITTEN = "written"
MODEL_LABELS = RECIPE_DATA / "model_labels.jsonl.xz"

_DEV_ONE_IN = 10
# A word that is a cue this often cannot be taken for none where nobody looked at it.
_USUAL_CUE_SHARE = 0.2
_EXAMPLES_OF_CUE, _EXAMPLES_OF_NON_CUE = 2, 1
_MOST_EXAMPLE_WORDS = 30
_AFFIXED = re.compile(r"(?P<before>.*?)-?\{(?P<affix>.+)\}-?(?P<after>.*)")


class Labelled(NamedTuple):
    raw: RawSentence
    sentence: Sentence

    @property
    def is_dev(self) -> bool:
        return is_dev(self.raw)


def is_dev(raw: RawSentence) -> bool:
    return int(raw.key, 16) % _DEV_ONE_IN == 1


def model_labelled(text: Sequence[RawSentence]) -> list[Labelled]:
    """The sentences written for the project, and those of `text` whose labels it holds."""
    written = read_corpus(str(shipped_folder("fixtures") / "assertions" / "sentences.jsonl"))
    examples = [Labelled(RawSentence.of(sentence.text, WRITTEN), sentence) for sentence in written]
    labels = Labels.read(MODEL_LABELS)
    return examples + [
        Labelled(raw, labels.labelled(raw)) for raw in text if raw.key in labels.rows
    ]


def training_split(labelled: Iterable[Labelled]) -> list[Sentence]:
    return [example.sentence for example in labelled if not example.is_dev]


def unlabelled(text: Iterable[RawSentence], labelled: Iterable[Labelled]) -> list[RawSentence]:
    """The sentences of `text` that are neither held out nor among `labelled`."""
    known = {example.raw.key for example in labelled}
    return [raw for raw in text if not raw.is_held_out and raw.key not in known]


class UsualCues:
    """Tells which sentences of a partly labelled source have no cue that it overlooks."""

    def __init__(self, labelled: Sequence[Sentence]) -> None:
        seen = Counter(token.lower() for sentence in labelled for token in sentence.tokens)
        self.words: dict[str, set[str]] = {}
        for name in PHENOMENA:
            as_cue = Counter(
                sentence.tokens[position].lower()
                for sentence in labelled
                for position in _cue_positions(sentence, name)
            )
            usual = (word for word in as_cue if as_cue[word] >= _USUAL_CUE_SHARE * seen[word])
            self.words[name] = set(usual)

    def agree_with(self, sentence: Sentence) -> bool:
        return all(
            _cue_positions(sentence, name)
            == {i for i, token in enumerate(sentence.tokens) if token.lower() in self.words[name]}
            for name in sentence.annotated
        )


def _cue_positions(sentence: Sentence, phenomenon: str) -> set[int]:
    return {piece.token for instance in sentence.instances(phenomenon) for piece in instance.cue}


def public(data: Path, usual: UsualCues) -> list[Sentence]:
    """Those sentences of Chia and PHEE whose cues are the ones that we would mark."""
    return list(filter(usual.agree_with, [*read_chia(data), *read_phee(data)]))


def _affixed_words() -> dict[str, str]:
    """Each word's entry: its affix is in braces if it is a cue, and ? marks a doubtful word."""
    entries = (RECIPE_DATA / "affixed_words.txt").read_text("utf-8").split()
    return {re.sub("[{}?]", "", entry): entry for entry in entries}


def negation_cues(usual: UsualCues) -> set[str]:
    """The words, in lower case, that are likely to be or to hold a negation cue."""
    affixed = {word for word, entry in _affixed_words().items() if entry != word}
    return usual.words[NEGATION] | affixed


def affix_examples(text: Iterable[RawSentence], usual: UsualCues) -> Iterator[Sentence]:
    """Sentences of `text` whose only possible negation is a word of the list of affixed words.

    That list judges each word once, which is far cheaper than labelling a sentence for each.
    """
    listed, possible_cues = _affixed_words(), negation_cues(usual)
    examples: dict[str, list[Sentence]] = defaultdict(list)
    short = [raw for raw in text if raw.text.count(" ") < _MOST_EXAMPLE_WORDS]
    random.Random(0).shuffle(short)
    for raw in short:
        sentence = raw.tokenised()
        words = [token.lower() for token in sentence.tokens]
        cues = [position for position, word in enumerate(words) if word in possible_cues]
        if len(cues) == 1:
            word = words[cues[0]]
            if "{" in listed.get(word, "") and len(examples[word]) < _EXAMPLES_OF_CUE:
                negation = _affixal(sentence.tokens[cues[0]], cues[0], listed[word])
                examples[word].append(sentence.with_annotation({NEGATION: [negation]}))
        elif not cues:
            hard_negatives = (word for word in words if word in listed)
            wanted = [word for word in hard_negatives if len(examples[word]) < _EXAMPLES_OF_NON_CUE]
            if wanted:
                examples[wanted[0]].append(sentence.with_annotation({NEGATION: []}))
    for word_examples in examples.values():
        yield from word_examples


def _affixal(token: str, position: int, entry: str) -> Negation:
    """`entry` is the word with its affix in braces. The scope is left unknown."""
    parts = _AFFIXED.fullmatch(entry)
    assert parts
    start = entry.index("{")
    cue = Piece(position, token[start : start + len(parts["affix"])], start)
    if parts["before"]:
        stem = Piece(position, token[: len(parts["before"])])
    else:
        stem_start = len(token) - len(parts["after"])
        stem = Piece(position, token[stem_start:], stem_start)
    return Negation((cue,), target=(stem,))
