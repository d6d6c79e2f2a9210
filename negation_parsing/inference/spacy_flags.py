"""The attributes of spaCy's spans, such as ``span._.negex``, which answer for any span of a Doc.

The component leaves its answer in the Doc as a string, so it survives `DocBin` and `n_process`.
An attribute is worked out from that answer when it is read, unless something has set it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from negation_parsing.annotation import FLAGS, Source
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.documents.status import Coverage, Status
from negation_parsing.errors import InputError

STATUS_ATTRIBUTE = "negation_status"

_FORMAT_VERSION = 1
# In `Doc.user_data`: each component's answer, by the component's name.
_ANSWERS_KEY = "negation_parsing"
_FLAG_OF = {phenomenon: flag for flag, phenomenon in FLAGS.items()}


@dataclass
class Answer:
    """What one component found in a Doc. `attributes` gives each attribute's phenomenon."""

    document: Document
    attributes: Mapping[str, str]
    ent_types: Sequence[str]
    _coverages: dict[str, Coverage] = field(default_factory=dict)

    def flags(self, span: Span) -> dict[str, bool]:
        """The value of each attribute whose phenomenon the model knows."""
        known = self.document.phenomena
        raised = self._phenomena_of(span) if self.applies_to(span) else set()
        return {name: kind in raised for name, kind in self.attributes.items() if kind in known}

    def applies_to(self, span: Span) -> bool:
        """A bare slice of the Doc has no label that `ent_types` could leave out."""
        return not self.ent_types or not span.label_ or span.label_ in self.ent_types

    def status(self, span: Span) -> Status:
        return self.document.status(span.start_char, max(span.start_char, span.end_char))

    def _phenomena_of(self, span: Span) -> set[str]:
        status = self.status(span)
        return {
            phenomenon
            for phenomenon in self.document.phenomena
            if (
                getattr(status, _FLAG_OF[phenomenon])
                if phenomenon in _FLAG_OF
                else self._coverage(phenomenon).covering(span.start_char, span.end_char)
            )
        }

    def _coverage(self, phenomenon: str) -> Coverage:
        if phenomenon not in self._coverages:
            document = self.document
            self._coverages[phenomenon] = Coverage(
                document.text, phenomenon, document.instances(phenomenon), document.marks_targets
            )
        return self._coverages[phenomenon]


def register(attributes: Iterable[str]) -> None:
    """Make these attributes, and the status, readable on every span."""
    for name in attributes:
        # negspacy and medspaCy register plain values, which ours can stand in for.
        if not Span.has_extension(name) or _is_plain_value(name):
            Span.set_extension(
                name, getter=partial(_get, name), setter=partial(_set, name), force=True
            )
    if not Span.has_extension(STATUS_ATTRIBUTE):
        Span.set_extension(STATUS_ATTRIBUTE, getter=_get_status)


def store(doc: Doc, component: str, answer: Answer, spans: Iterable[Span]) -> None:
    """Keep `answer` in `doc`, and write the flags of `spans` for programs that lack our getters."""
    document = answer.document
    instances = {name: document.instances(name) for name in document.phenomena}
    stored = {
        "version": _FORMAT_VERSION,
        "length": len(document.text),
        "record": records.to_record(Source(""), instances),
        "marks_targets": document.marks_targets,
        "attributes": answer.attributes,
        "ent_types": answer.ent_types,
    }
    answers = doc.user_data.get(_ANSWERS_KEY, {})
    doc.user_data[_ANSWERS_KEY] = {**answers, component: json.dumps(stored)}
    for span in filter(answer.applies_to, spans):
        for name, value in answer.flags(span).items():
            span._.set(name, value)


def _is_plain_value(name: str) -> bool:
    _, method, getter, _ = Span.get_extension(name)
    return method is None and getter is None


def _key(name: str, span: Span) -> tuple[str, str, int, int]:
    """Where spaCy itself keeps a span's plain attribute."""
    return "._.", name, span.start_char, span.end_char


def _set(name: str, span: Span, value: Any) -> None:
    span.doc.user_data[_key(name, span)] = value


def _get(name: str, span: Span) -> Any:
    if _key(name, span) in span.doc.user_data:
        return span.doc.user_data[_key(name, span)]
    answers = [answer for answer in _answers(span.doc) if name in answer.attributes]
    for answer in reversed(answers):
        if name in (flags := answer.flags(span)):
            return flags[name]
    # None says that the model does not know this flag. False is the other tools' default.
    return None if answers else False


def _get_status(span: Span) -> Status | None:
    answers = _answers(span.doc)
    return answers[-1].status(span) if answers else None


# Each Doc's stored answers, and the same parsed, so that many questions cost one parse.
_parsed: "WeakKeyDictionary[Doc, tuple[Mapping[str, str], list[Answer]]]" = WeakKeyDictionary()


def _answers(doc: Doc) -> list[Answer]:
    stored = doc.user_data.get(_ANSWERS_KEY)
    if stored is None:
        return []
    if doc not in _parsed or _parsed[doc][0] is not stored:
        text = doc.text
        loaded = map(json.loads, stored.values())
        # `Span.as_doc` can copy the answer into a Doc that has only a part of the text.
        answers = [_answer(data, text) for data in loaded if data["length"] == len(text)]
        _parsed[doc] = stored, answers
    return _parsed[doc][1]


def _answer(data: Mapping[str, Any], text: str) -> Answer:
    if data["version"] != _FORMAT_VERSION:
        raise InputError("a later version annotated this Doc; upgrade negation_parsing")
    instances = records.read_instances(data["record"], text)
    document = Document.of(Source(text), instances, data["marks_targets"])
    return Answer(document, data["attributes"], data["ent_types"])
