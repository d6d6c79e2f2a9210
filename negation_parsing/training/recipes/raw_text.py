"""The sentences of a folder of raw text, each with a key that labels can be stored under."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from negation_parsing.annotation import Sentence, Source
from negation_parsing.common.files import read_text
from negation_parsing.errors import InputError
from negation_parsing.text import sentences_of
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.sentences import sentence_spans
from negation_parsing.training.recipes.labelled_text import LabelledText

# Longer sentences are few, and cost the most to label and to train on.
_MOST_WORDS, _MOST_CHARACTERS = 70, 1000
_KEY_DIGITS = 16
# One sentence in this many is kept from the student, so that its gate can be tried on it.
_HELD_OUT_ONE_IN = 25


class RawSentence(NamedTuple):
    """`text` has single spaces between its words, and `domain` is the folder it came from."""

    key: str
    domain: str
    text: str
    language: Language = ENGLISH

    @classmethod
    def of(cls, text: str, domain: str, language: Language = ENGLISH) -> "RawSentence":
        spaced = " ".join(text.split())
        return cls(
            hashlib.sha256(spaced.encode()).hexdigest()[:_KEY_DIGITS], domain, spaced, language
        )

    @property
    def is_held_out(self) -> bool:
        return int(self.key, 16) % _HELD_OUT_ONE_IN == 0

    def tokenised(self) -> Sentence:
        return next(sentences_of(Source(self.text), split=False, language=self.language))


_Text = TypeVar("_Text", RawSentence, LabelledText)


def gather(folder: Path, language: Language = ENGLISH) -> list[RawSentence]:
    """The distinct sentences of the .txt files in `folder`, whose subfolders are the domains."""
    if not folder.is_dir():
        raise InputError("this is not a folder of raw text", str(folder))
    by_key: dict[str, RawSentence] = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() == ".txt" and path.is_file() and not path.name.startswith("."):
            *parents, _ = path.relative_to(folder).parts
            for sentence in _sentences(
                read_text(path), parents[0] if parents else "text", language
            ):
                by_key.setdefault(sentence.key, sentence)
    if not by_key:
        raise InputError("there are no sentences in .txt files here", str(folder))
    return list(by_key.values())


def without(text: Iterable[_Text], sentences: Iterable[Sentence]) -> list[_Text]:
    """`text`, less any copy of `sentences`."""
    unwanted = {_letters("".join(sentence.tokens)) for sentence in sentences}
    return [raw for raw in text if _letters(raw.text) not in unwanted]


def _letters(text: str) -> str:
    """What two copies of a sentence share, however they are tokenised and quoted."""
    return "".join(filter(str.isalnum, text)).lower()


def _sentences(text: str, domain: str, language: Language) -> Iterator[RawSentence]:
    for start, end in sentence_spans(text, language):
        if end - start <= _MOST_CHARACTERS:
            sentence = RawSentence.of(text[start:end], domain, language)
            if sentence.text.count(" ") < _MOST_WORDS and any(map(str.isalpha, sentence.text)):
                yield sentence
