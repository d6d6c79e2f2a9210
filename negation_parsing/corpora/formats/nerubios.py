"""NeRUBioS: JSON with a flat BIO tag for each token, as a number or by name.

Its NegREF spans name what a negated statement is about, such as the *patient* who is *without
pain*. They lie outside the scope and are not denied, so they are neither events nor targets.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from negation_parsing.annotation import NEGATION, PHENOMENA, SPECULATION, FlatSpan, Sentence
from negation_parsing.corpora.base import SPLITS, Dropped
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.json_array import objects_in
from negation_parsing.corpora.linking import link
from negation_parsing.errors import InputError

_REFERENCE = "NegREF"
_MEANINGS = {
    "NEG": (NEGATION, "cue"),
    "NSCO": (NEGATION, "scope"),
    "UNC": (SPECULATION, "cue"),
    "USCO": (SPECULATION, "scope"),
}
# In the order of the corpus's tag numbers.
TAGS = ("O", *(f"{edge}-{label}" for label in (_REFERENCE, *_MEANINGS) for edge in "BI"))
_TAG_BY_SPELLING = {
    spelling: tag for number, tag in enumerate(TAGS) for spelling in (str(number), tag.lower())
}
_BEGINNING = re.compile(r'\{\s*("version"\s*:[^,]*,\s*)?"data"\s*:\s*\[\s*\{')
_NO_CUE = "scopes with no cue (kept only as flat spans)"
# The dev and test splits are published a second time, with names in place of the tags' numbers.
_COPY_SUFFIX = "_with_Labels"


@CorpusFormat.register("nerubios")
class Nerubios(CorpusFormat):
    published_files: ClassVar = {
        split: f"NeRUBios dataset/NeRUBioS_{split}.json" for split in SPLITS
    }

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return bool(_BEGINNING.match(head)) and '"ner_tags"' in head

    def survey(self, paths: list[Path]) -> list[Path]:
        return [path for path in paths if _original(path) == path or _original(path) not in paths]

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        split = self.published_split(_original(path))
        if self.settings.skips(split):
            return
        for number, (record, location) in enumerate(objects_in(path, "data")):
            tokens, tags = _tokens_and_tags(record, location)
            if not tokens:
                yield Dropped("the sentence is empty", location, split)
                continue
            sentence = Sentence(
                tokens, document=path.stem, number=str(number), split=split, location=location
            )
            yield self._labelled(sentence, tags)

    def _labelled(self, sentence: Sentence, tags: list[str]) -> Sentence:
        spans, continuations = [], set()
        for label, start, end in _chunks(tags):
            if label == _REFERENCE:
                self.ignored[f"{_REFERENCE} spans"] += 1
                continue
            spans.append(FlatSpan(*_MEANINGS[label], start, end))
            if tags[start].startswith("I-"):
                continuations.add(spans[-1])
        instances = {}
        for phenomenon in PHENOMENA:
            own_spans = [span for span in spans if span.phenomenon == phenomenon]
            instances[phenomenon] = link(sentence.tokens, own_spans, continuations)
            if own_spans and not instances[phenomenon]:
                self.ignored[_NO_CUE] += len(own_spans)
        return replace(sentence.with_annotation(instances), flat_spans=tuple(spans))


def _original(path: Path) -> Path:
    return path.with_name(path.name.replace(_COPY_SUFFIX, ""))


def _tokens_and_tags(record: dict[str, Any], location: str) -> tuple[tuple[str, ...], list[str]]:
    tokens, given_tags = record.get("tokens"), record.get("ner_tags")
    if not isinstance(tokens, list) or not isinstance(given_tags, list):
        raise InputError('a sentence needs the lists "tokens" and "ner_tags"', location)
    if len(tokens) != len(given_tags):
        raise InputError(f"there are {len(tokens)} tokens and {len(given_tags)} tags", location)
    for number, token in enumerate(tokens):
        if not isinstance(token, str) or not token.strip():
            raise InputError(f"token {number} is blank or is not a string", location)
    tags = []
    for number, given in enumerate(given_tags):
        # A table library may have made the numbers floats.
        tag = _TAG_BY_SPELLING.get(str(given).strip().lower().removesuffix(".0"))
        if tag is None:
            raise InputError(
                f"token {number} has an unknown tag; expected 0 to {len(TAGS) - 1}, or "
                f"{', '.join(TAGS)}",
                location,
            )
        tags.append(tag)
    return tuple(token.strip() for token in tokens), tags


def _chunks(tags: list[str]) -> list[tuple[str, int, int]]:
    """Each span's label, start and end. As in seqeval, an I after another label starts a span."""
    chunks: list[tuple[str, int, int]] = []
    for position, tag in enumerate(tags):
        edge, _, label = tag.partition("-")
        if edge == "I" and position and tags[position - 1][2:] == label:
            chunks[-1] = (label, chunks[-1][1], position + 1)
        elif label:
            chunks.append((label, position, position + 1))
    return chunks
