"""The documents that the packaged English model learns from."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.common.installing import shipped_folder
from negation_parsing.errors import InputError
from negation_parsing.training.recipes import RECIPE_DATA
from negation_parsing.training.recipes.augmentation import augmented
from negation_parsing.training.recipes.composing import Composer, paragraphs, relaid, unescaped
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import WRITTEN, Labelled, is_dev
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.markup import parse_markup
from negation_parsing.training.recipes.raw_text import RawSentence

PASSAGE_LABELS = RECIPE_DATA / "passage_labels.jsonl.xz"

_CLINICAL = "clinical"
# Of the written files, those whose sentences have no place in a clinical note.
_NOT_CLINICAL = ("constructions", "contracts", "reviews")
_COMPOSED_PER_SENTENCE = 1.2
# How often an epoch reads each model-labelled text, and how many variants of it besides.
_REPEATS, _VARIANTS = 2, 2


def written_texts() -> dict[str, list[LabelledText]]:
    """The texts that were written in markup, by their file's name."""
    texts: dict[str, list[LabelledText]] = {}
    for path in sorted((shipped_folder("fixtures") / "assertions/written").glob("*.txt")):
        for number, line in enumerate(split_lines(read_text(path)), 1):
            try:
                if line.strip():
                    texts.setdefault(path.stem, []).append(parse_markup(unescaped(line)))
            except InputError as error:
                raise error.at(f"{path}:{number}") from None
    return texts


def passage_key(source: str, start: int, text: str) -> str:
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    return f"{source}:{start}:{start + len(text)}:{digest}"


def passages(folder: Path) -> list[LabelledText]:
    """The labelled passages that the files of raw text hold, each in its own layout."""
    labels = Labels.read(PASSAGE_LABELS)
    content = cache(lambda name: read_text(folder / name) if (folder / name).is_file() else "")
    held = []
    for key in labels.rows:
        source, start, end, _ = key.split(":")
        text = content(source)[int(start) : int(end)]
        if passage_key(source, int(start), text) == key:
            held.append(LabelledText(text, labels.instances(key, text)))
    return held


def is_held_back(labelled: LabelledText) -> bool:
    return is_dev(RawSentence.of(labelled.text, WRITTEN))


def model_labelled_sentences(passages: Sequence[LabelledText]) -> Iterator[Sentence]:
    """For the teacher: the sentences of the written texts and passages that stand on their own."""
    for labelled in chain(passages, *written_texts().values()):
        if not is_held_back(labelled):
            yield from labelled.closed_sentences()


def model_labelled_documents(
    sentences: Sequence[Labelled], passages: Sequence[LabelledText]
) -> Iterator[LabelledText]:
    """The training split of all that is model-labelled, laid out in many ways."""
    draw = random.Random(0)
    whole = [each for each in passages if not is_held_back(each)]
    clinical: list[LabelledText] = []
    other: list[LabelledText] = []
    for example in sentences:
        if not example.is_dev:
            pool = clinical if example.raw.domain in (_CLINICAL, WRITTEN) else other
            pool.append(LabelledText.of(example.sentence))
    with_findings, written = [*whole], []
    for name, texts in written_texts().items():
        for each in texts:
            if not is_held_back(each):
                (whole if "\n" in each.text else clinical).append(each)
                written.append(each)
                with_findings += [] if name in _NOT_CLINICAL else [each]

    composer = Composer(clinical, with_findings, draw)
    documents = [composer.document() for _ in range(int(_COMPOSED_PER_SENTENCE * len(clinical)))]
    documents += whole * _REPEATS + augmented(whole, _VARIANTS)
    documents += paragraphs((clinical + other) * _REPEATS + augmented(clinical, _VARIANTS), draw)
    # The written texts hold the rare constructions, each only a few times.
    documents += written * _REPEATS
    return (relaid(document, draw) for document in documents)
