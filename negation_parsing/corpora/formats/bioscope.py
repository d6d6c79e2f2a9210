"""BioScope: untokenised sentences with inline ``cue`` and ``xcope`` elements."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from negation_parsing.annotation import PHENOMENA, Negation, Sentence, Source, whole_tokens
from negation_parsing.corpora.base import Dropped
from negation_parsing.corpora.formats import xml
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.errors import InputError
from negation_parsing.text.tokens import token_spans

# The thesis's splits: the (document, sentence) at which dev and test begin.
_SPLIT_STARTS = {
    "biological_abstract": ((1018, 0), (1148, 0)),
    "biological_full_article": ((7, 8), (7, 275)),
}
_SENTENCE_ID = re.compile(r"S(\d{1,9})\.(\d{1,9})", re.IGNORECASE)


@CorpusFormat.register("bioscope")
class BioScope(CorpusFormat):
    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return xml.root_tag(head) == "annotation" and "<sentence" in head.lower()

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        for element in xml.parse(path).iter("sentence"):
            split = _split_of(path, element)
            if not self.settings.skips(split):
                yield _sentence(path, element, split)


def _split_of(path: Path, sentence: xml.Element) -> str:
    document = next(sentence.iterancestors("document"), None)
    starts = document is not None and _SPLIT_STARTS.get(document.get("type", "").lower())
    identifier = _SENTENCE_ID.fullmatch(xml.attribute(path, sentence, "id"))
    if not starts or not identifier:
        return ""
    return ("train", "dev", "test")[bisect_right(starts, (int(identifier[1]), int(identifier[2])))]


def _sentence(path: Path, element: xml.Element, split: str) -> Sentence | Dropped:
    location = xml.locate(path, element)
    xml.check_tags(path, element, {"cue", "xcope"})
    extents: dict[xml.Element, tuple[int, int]] = {}
    text = _flatten(element, 0, extents)
    boundaries = sorted({offset for extent in extents.values() for offset in extent})
    spans = [
        part
        for start, end in token_spans(text)
        for part in pairwise([start, *(cut for cut in boundaries if start < cut < end), end])
    ]
    if not spans:
        return Dropped("the sentence is empty", location, split)
    tokens = tuple(text[start:end] for start, end in spans)
    starts = tuple(start for start, _ in spans)

    def positions(marked: xml.Element) -> set[int]:
        return set(range(*(bisect_left(starts, offset) for offset in extents[marked])))

    scopes: dict[str, set[int]] = {}
    for scope in element.iter("xcope"):
        scopes.setdefault(xml.attribute(path, scope, "id"), set()).update(positions(scope))
    cues: dict[tuple[str, str], set[int]] = {}
    for cue in element.iter("cue"):
        reference = xml.attribute(path, cue, "ref")
        if reference not in scopes:
            raise InputError("a cue's ref names no xcope of its sentence", location)
        if not positions(cue):
            raise InputError("a cue is empty", location)
        cues.setdefault((xml.phenomenon_of(path, cue), reference), set()).update(positions(cue))
    instances: dict[str, list[Negation]] = {phenomenon: [] for phenomenon in PHENOMENA}
    for (phenomenon, reference), in_cue in cues.items():
        instances[phenomenon].append(
            Negation(whole_tokens(tokens, in_cue), whole_tokens(tokens, scopes[reference] - in_cue))
        )
    document, _, number = xml.attribute(path, element, "id").partition(".")
    return Sentence(
        tokens,
        source=Source(text),
        starts=starts,
        document=document,
        number=number,
        split=split,
        location=location,
    ).with_annotation(instances)


def _flatten(element: xml.Element, start: int, extents: dict[xml.Element, tuple[int, int]]) -> str:
    """The element's text, which begins at `start`. Notes each element's offsets in `extents`."""
    text = element.text or ""
    for child in element:
        text += _flatten(child, start + len(text), extents) + (child.tail or "")
    extents[element] = start, start + len(text)
    return text
