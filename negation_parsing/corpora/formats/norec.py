"""NoReC_neg: a JSON array of tokenised sentences, with cues and scopes as character offsets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from negation_parsing.annotation import NEGATION, Negation, Sentence, Source, Span
from negation_parsing.corpora.base import SPLITS, Dropped
from negation_parsing.corpora.formats.base import CorpusFormat
from negation_parsing.corpora.formats.brat.links import without_cue
from negation_parsing.corpora.formats.json_array import objects_in
from negation_parsing.documents.spans import attach_spans, quote_fault
from negation_parsing.errors import InputError

_TOKEN = re.compile(r"\S+")
# An array of our own records may have a ``sent_id`` too.
_OUR_KEY = re.compile(r'"(cue|speculations|tokens)"\s*:')
_OFFSETS = re.compile(r"\s*(\d{1,12})\s*:\s*(\d{1,12})\s*")


@CorpusFormat.register("norec")
class NorecNeg(CorpusFormat):
    published_files: ClassVar = {split: f"data/negation_{split}.json" for split in SPLITS}

    @staticmethod
    def recognises(path: Path, head: str) -> bool:
        has_its_keys = '"Cue"' in head or ('"sent_id"' in head and not _OUR_KEY.search(head))
        return head.startswith("[") and '"negations"' in head and has_its_keys

    def read(self, path: Path) -> Iterator[Sentence | Dropped]:
        split = self.published_split(path)
        if self.settings.skips(split):
            return
        for record, location in objects_in(path):
            try:
                yield replace(_sentence(record, location), split=split)
            except InputError as error:
                raise error.at(location) from None


def _sentence(record: dict[str, Any], location: str) -> Sentence | Dropped:
    text, negations = record.get("text"), record.get("negations")
    if not isinstance(text, str) or not isinstance(negations, list):
        raise InputError('a sentence needs a string "text" and a list "negations"')
    instances = [_instance(negation, text) for negation in negations]
    tokens = list(_TOKEN.finditer(text))
    if not tokens:
        return Dropped("the text is blank", location)
    # An id is the review's, and then the paragraph's and the sentence's numbers.
    identifier = str(record.get("sent_id") or "")
    document, _, number = identifier.partition("-")
    sentence = Sentence(
        tuple(token[0] for token in tokens),
        source=Source(text, {"id": identifier} if identifier else {}),
        starts=tuple(token.start() for token in tokens),
        document=document,
        number=number,
        location=location,
    )
    return attach_spans([sentence], {NEGATION: instances})[0]


def _instance(negation: object, text: str) -> Negation[Span]:
    if not isinstance(negation, dict):
        raise InputError('a negation must be an object with "Cue" and "Scope"')
    cue, scope = (_spans(negation.get(role), role, text) for role in ("Cue", "Scope"))
    if not cue:
        raise InputError('a negation\'s "Cue" is empty')
    # Five scopes of the training split cover their own cue, against the guidelines.
    return without_cue(Negation(cue, scope))


def _spans(part: object, role: str, text: str) -> tuple[Span, ...]:
    expected = f'"{role}" must list texts and then their offsets, as in [["ikke"], ["11:15"]]'
    match part:
        case [list(quotes), list(offsets)] if len(quotes) == len(offsets):
            pairs = zip(quotes, offsets, strict=True)
        case _:
            raise InputError(expected)
    spans = []
    for quote, given in pairs:
        bounds = _OFFSETS.fullmatch(str(given))
        if not bounds or not isinstance(quote, str):
            raise InputError(expected)
        start, end = int(bounds[1]), int(bounds[2])
        if not start < end <= len(text):
            raise InputError(f"{given} is not a span of the {len(text)}-character text")
        if fault := quote_fault(text[start:end], quote):
            raise InputError(f'the "{role}" at {given} {fault}')
        spans.append(Span(start, end, text[start:end]))
    return tuple(spans)
