"""SFU Review: a file of ``W`` tokens for each review, where a scope's ``ref`` names its cue."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from negation_parsing.annotation import PHENOMENA, Negation, Sentence, whole_tokens
from negation_parsing.corpora.base import Dropped
from negation_parsing.corpora.formats import xml
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.errors import InputError

_REVIEW = re.compile(r"(yes|no)(\d+)(?:done)?", re.IGNORECASE)
# The thesis's splits: in each folder, dev runs from review 21 to this one, and test follows.
_LAST_TRAIN = 20
_LAST_DEV = {"yes": 22, "no": 23}
# The files hold Windows-1252 punctuation as control characters: U+0092 is an apostrophe.
_PUNCTUATION = {
    code: bytes([code]).decode("cp1252", "ignore") or chr(code) for code in range(0x80, 0xA0)
}


@CorpusFormat.register("sfu")
class SfuReview(CorpusFormat):
    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        return xml.root_tag(head) == "document" and "<sentence" in head.lower()

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        split = _split_of(path)
        if self.settings.skips(split):
            return
        document = f"{path.resolve().parent.name}/{path.stem.removesuffix('done')}"
        for number, element in enumerate(xml.parse(path).iter("sentence"), 1):
            # A review is one line of XML, so the line alone would not find the sentence.
            location = f"{xml.locate(path, element)} (sentence {number})"
            xml.check_tags(path, element, {"w", "c", "cue", "xcope", "ref"})
            tokens, positions = _tokens(element, location)
            if reason := _reason_to_drop(path, element, tokens):
                yield Dropped(reason, location, split)
                continue
            yield Sentence(
                tokens, document=document, number=str(number), split=split, location=location
            ).with_annotation(_instances(path, element, tokens, positions, location))


def _split_of(path: Path) -> str:
    review = _REVIEW.fullmatch(path.stem)
    if not review:
        return ""
    if int(review[2]) <= _LAST_TRAIN:
        return "train"
    return "dev" if int(review[2]) <= _LAST_DEV[review[1].lower()] else "test"


def _tokens(
    sentence: xml.Element, location: str
) -> tuple[tuple[str, ...], dict[xml.Element, range]]:
    tokens: list[str] = []
    positions = {}
    for element in sentence.iter():
        outside = "" if element is sentence else element.tail or ""
        if element.tag == "w":
            words = (element.text or "").translate(_PUNCTUATION).split()
            positions[element] = range(len(tokens), len(tokens) + len(words))
            tokens += words
        else:
            outside += element.text or ""
        if outside.strip():
            raise InputError(f"text near token {len(tokens)} is in no <W>", location)
    return tuple(tokens), positions


def _reason_to_drop(path: Path, sentence: xml.Element, tokens: tuple[str, ...]) -> str:
    if not tokens:
        return "the sentence is empty"
    if sentence.find(".//cue/ref") is not None:
        return "a ref is a child of a cue"
    cues = {xml.attribute(path, cue, "ID") for cue in sentence.iter("cue")}
    if any(set(xml.attribute(path, ref, "SRC").split()) - cues for ref in sentence.iter("ref")):
        return "a scope names no cue of its sentence"
    return ""


def _instances(
    path: Path,
    sentence: xml.Element,
    tokens: tuple[str, ...],
    positions: dict[xml.Element, range],
    location: str,
) -> dict[str, list[Negation]]:
    def covered(element: xml.Element) -> set[int]:
        return {position for word in element.iter("w") for position in positions[word]}

    cues: dict[str, set[int]] = {}
    phenomena = {}
    for cue in sentence.iter("cue"):
        identifier = xml.attribute(path, cue, "ID")
        if identifier in cues or not covered(cue):
            raise InputError(f"the cue {identifier} is empty, or its ID is repeated", location)
        cues[identifier] = covered(cue)
        phenomena[identifier] = xml.phenomenon_of(path, cue)
    scopes: dict[str, set[int]] = {identifier: set() for identifier in cues}
    continuations = set()
    for ref in sentence.iter("ref"):
        scope = next(ref.iterancestors("xcope"), None)
        named = [name for name in cues if name in xml.attribute(path, ref, "SRC").split()]
        if scope is None or not named:
            raise InputError("a <ref> is in no <xcope>, or its SRC is empty", location)
        # A scope that names several cues makes them one, as in *either ... or*.
        first, *others = named
        scopes[first] |= covered(scope)
        cues[first].update(*(cues[other] for other in others))
        continuations.update(others)
    instances: dict[str, list[Negation]] = {phenomenon: [] for phenomenon in PHENOMENA}
    for identifier, in_cue in cues.items():
        if identifier not in continuations or scopes[identifier]:
            instances[phenomena[identifier]].append(
                Negation(
                    whole_tokens(tokens, in_cue), whole_tokens(tokens, scopes[identifier] - in_cue)
                )
            )
    return instances
