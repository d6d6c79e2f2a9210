"""The attributes of spaCy's spans, such as ``span._.negex``, which answer for any span of a Doc.

The component leaves its answer in the Doc as a string, so it survives `DocBin` and `n_process`.
An attribute is worked out from that answer when it is read, unless something has set it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from negation_parsing.annotation import Source
from negation_parsing.documents import records
from negation_parsing.documents.coverage import Range
from negation_parsing.documents.document import Document
from negation_parsing.documents.status import Flagger, Status
from negation_parsing.documents.word_scores import WordScores
from negation_parsing.errors import InputError

STATUS_ATTRIBUTE = "negation_status"

# Version 1 lay under the bare name in `Doc.user_data`. Version 2 is kept like an attribute of a
# span, which `Doc.from_docs` moves along with its text, where it would print any other key's value.
_FORMAT_VERSION = 2
_NAME = "negation_parsing"


class StoredAnswer(NamedTuple):
    """What one component found in ``doc.text[start:end]``. Its own offsets count from `start`.

    `attributes` gives the phenomenon of each attribute that the model knows, or else None.
    """

    start: int
    end: int
    flagger: Flagger
    attributes: Mapping[str, str | None]
    ent_types: Sequence[str]

    def applies_to(self, span: Span) -> bool:
        """A bare slice of the Doc has no label that `ent_types` could leave out."""
        return not self.ent_types or not span.label_ or span.label_ in self.ent_types

    def flag(self, phenomenon: str, span: Span) -> bool:
        return self.applies_to(span) and bool(self.flagger.evidence(phenomenon, self._at(span)))

    def status(self, span: Span) -> Status:
        return self.flagger.status(self._at(span))

    def _at(self, span: Span) -> list[Range]:
        return [(span.start_char - self.start, max(span.start_char, span.end_char) - self.start)]


def register(attributes: Iterable[str]) -> None:
    """Make these attributes, and the status, readable on every span."""
    for name in attributes:
        # negspacy and medspaCy register plain values, which ours can stand in for.
        if can_replace(Span, name):
            Span.set_extension(
                name, getter=partial(_get, name), setter=partial(_set, name), force=True
            )
    if not Span.has_extension(STATUS_ATTRIBUTE):
        Span.set_extension(STATUS_ATTRIBUTE, getter=_get_status)


def store(
    doc: Doc,
    component: str,
    document: Document,
    attributes: Mapping[str, str],
    ent_types: Sequence[str],
    spans: Iterable[Span],
) -> None:
    """Keep the answer in `doc`, and write the flags of `spans` for programs without our getters."""
    stored = {
        "version": _FORMAT_VERSION,
        "length": len(document.text),
        "record": records.to_record(Source(""), document.annotation),
        "marks_targets": document.marks_targets,
        "word_scores": document.word_scores and document.word_scores.to_json(),
        "is_read": not document.unread_because,
        "attributes": attributes,
        "ent_types": ent_types,
    }
    spans = list(spans)
    # As ConText does, we take back no True that a rule or a sectionizer has set.
    kept = {
        key_of(name, span)
        for span in spans
        for name in attributes
        if doc.user_data.get(key_of(name, span)) is True and not _answered(name, span)
    }
    key = "._.", _NAME, 0, len(document.text)
    earlier = doc.user_data.pop(key, {})
    doc.user_data[key] = {**earlier, component: json.dumps(stored)}
    _parsed.pop(doc, None)
    known = {
        name: kind
        for name, kind in attributes.items()
        if kind in document.phenomena and not document.unread_because
    }
    answer = StoredAnswer(0, len(document.text), document.flagger, known, ent_types)
    for span in filter(answer.applies_to, spans):
        for name, phenomenon in known.items():
            span._.set(name, key_of(name, span) in kept or answer.flag(phenomenon, span))
        # Without our getters, the default of False would affirm it.
        for name in attributes if document.unread_because else ():
            doc.user_data.setdefault(key_of(name, span), None)


def was_read(doc: Doc) -> bool:
    return any(answer.flagger.is_read for answer in answers_for(doc[:]))


def can_replace(owner: Any, name: str) -> bool:
    """Whether `Span` or `Doc` lacks this extension, or has it as a plain value."""
    _, method, getter, _ = owner.get_extension(name) or [None] * 4
    return method is None and getter is None


def key_of(name: str, span: Span) -> tuple[str, str, int, int]:
    """Where spaCy itself keeps a span's plain attribute."""
    return "._.", name, span.start_char, span.end_char


def _set(name: str, span: Span, value: Any) -> None:
    span.doc.user_data[key_of(name, span)] = value


def _get(name: str, span: Span) -> Any:
    if key_of(name, span) in span.doc.user_data:
        return span.doc.user_data[key_of(name, span)]
    return _answered(name, span)


def _answered(name: str, span: Span) -> bool | None:
    answers = [answer for answer in answers_for(span) if name in answer.attributes]
    for answer in reversed(answers):
        if phenomenon := answer.attributes[name]:
            return answer.flag(phenomenon, span)
    # None says that the model does not know this flag. False is the other tools' default.
    return None if answers else False


def _get_status(span: Span) -> Status | None:
    answers = answers_for(span)
    return answers[-1].status(span) if answers else None


# Each Doc's parsed answers, so that many questions cost one parse.
_parsed: "WeakKeyDictionary[Doc, list[StoredAnswer]]" = WeakKeyDictionary()


def answers_for(span: Span) -> list[StoredAnswer]:
    """The latest comes last."""
    if not _parsed.get(span.doc):
        _parsed[span.doc] = list(_read_answers(span.doc))
    return [answer for answer in _parsed[span.doc] if answer.start <= span.start_char <= answer.end]


def _read_answers(doc: Doc) -> Iterator[StoredAnswer]:
    text = doc.text
    for key, by_component in doc.user_data.items():
        if key == _NAME:
            start, end = 0, len(text)
        elif isinstance(key, tuple) and key[:2] == ("._.", _NAME):
            start, end = key[2:]
        else:
            continue
        for stored in map(json.loads, by_component.values()):
            if stored["version"] > _FORMAT_VERSION:
                raise InputError("a later version annotated this Doc; upgrade negation_parsing")
            # `Span.as_doc` can copy the answer into a Doc that has only a part of the text.
            if start >= 0 and len(text[start:end]) == stored["length"]:
                yield _parse(stored, text[start:end], start)


def _parse(stored: Mapping[str, Any], text: str, start: int) -> StoredAnswer:
    annotation = records.read_instances(stored["record"], text)
    is_read = stored.get("is_read", True)
    word_scores = stored.get("word_scores") and WordScores.from_json(stored["word_scores"])
    flagger = Flagger(text, annotation, stored["marks_targets"], word_scores, is_read)
    attributes = {
        name: phenomenon if is_read and phenomenon in annotation else None
        for name, phenomenon in stored["attributes"].items()
    }
    return StoredAnswer(start, start + len(text), flagger, attributes, stored["ent_types"])
