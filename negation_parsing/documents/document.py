"""What a model answers for one text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from negation_parsing.annotation import (
    NEGATION,
    PHENOMENA,
    SPECULATION,
    Negation,
    Sentence,
    Source,
    Span,
)
from negation_parsing.documents import records
from negation_parsing.documents.phrase_index import PhraseIndex
from negation_parsing.documents.spans import attach_spans
from negation_parsing.documents.status import FLAGS, Coverage, Status
from negation_parsing.errors import InputError
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH


@dataclass(frozen=True)
class Document:
    """A text with its instances in cue order. Every offset indexes `text`.

    `phenomena` are those that the model knows; the list of any other is empty. `fields` holds
    the other keys of a record, such as its id. `marks_targets` says whether the model tells the
    words that a cue really denies or qualifies from the rest of its scope. `language` is the
    model's, and divides the text into sentences.
    """

    text: str
    negations: tuple[Negation[Span], ...] = ()
    speculations: tuple[Negation[Span], ...] = ()
    phenomena: tuple[str, ...] = (NEGATION,)
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    other_phenomena: Mapping[str, tuple[Negation[Span], ...]] = field(
        default_factory=dict, hash=False
    )
    marks_targets: bool = False
    language: Language = field(default=ENGLISH, repr=False, compare=False)

    @classmethod
    def of(
        cls,
        source: Source,
        instances: Mapping[str, Iterable[Negation[Span]]],
        marks_targets: bool,
        language: Language = ENGLISH,
    ) -> "Document":
        """The document with these instances, by phenomenon."""
        return cls(
            source.text,
            tuple(instances.get(NEGATION, ())),
            tuple(instances.get(SPECULATION, ())),
            tuple(instances),
            source.fields,
            {name: tuple(found) for name, found in instances.items() if name not in PHENOMENA},
            marks_targets,
            language,
        )

    def instances(self, phenomenon: str) -> tuple[Negation[Span], ...]:
        """Those of any phenomenon, by its name or by its flag's, such as "negated"."""
        by_name = {NEGATION: self.negations, SPECULATION: self.speculations, **self.other_phenomena}
        name = phenomenon if phenomenon in by_name else FLAGS.get(phenomenon, phenomenon)
        return by_name.get(name, ())

    def status(self, start: int | str, end: int | None = None) -> Status:
        """What the text asserts about ``text[start:end]``, or about any occurrence of a phrase."""
        evidence = {
            flag: self._covering(phenomenon, start, end, self.marks_targets)
            for flag, phenomenon in FLAGS.items()
            if phenomenon in self.phenomena
        }
        flags = {flag: bool(instances) for flag, instances in evidence.items()}
        return Status(**flags, evidence={flag: evidence[flag] for flag in flags if flags[flag]})

    def is_negated(self, start: int | str, end: int | None = None) -> bool:
        """The `negated` of `status`. With a model that marks no targets, that is `in_scope`."""
        return bool(self._covering(NEGATION, start, end, self.marks_targets))

    def is_speculated(self, start: int | str, end: int | None = None) -> bool:
        """Like `is_negated`, for speculation."""
        return bool(self._covering(SPECULATION, start, end, self.marks_targets))

    def in_scope(
        self, start: int | str, end: int | None = None, phenomenon: str = NEGATION
    ) -> bool:
        """Whether one scope holds most of ``text[start:end]``, or of an occurrence of a phrase."""
        return bool(self._covering(phenomenon, start, end, by_target=False))

    def to_json(self) -> records.Record:
        """The record that `negation-parsing annotate` writes."""
        return records.to_record(Source(self.text, self.fields), self._instances)

    def to_sentences(self) -> list[Sentence]:
        """The labelled sentences, which `write_corpus` and `score` take."""
        record = {**self.fields, "text": self.text}
        sentences = list(records.read_source(record, language=self.language)[1])
        return attach_spans(sentences, self._instances) if sentences else []

    def __str__(self) -> str:
        """A line for each instance, as ``[He was] {un}[<happy>].``, and each sentence with none."""
        from negation_parsing.reports.terminal import marked_lines

        return "\n".join(
            line for sentence in self.to_sentences() for line in marked_lines(sentence)
        )

    def _repr_html_(self) -> str:
        from negation_parsing.reports.notebook import notebook_html

        return notebook_html(self.to_sentences())

    @property
    def _instances(self) -> dict[str, tuple[Negation[Span], ...]]:
        return {name: self.instances(name) for name in self.phenomena}

    @cached_property
    def _coverages(self) -> dict[tuple[str, bool], Coverage]:
        return {}

    @cached_property
    def _phrase_index(self) -> PhraseIndex:
        return PhraseIndex(self.text)

    @cached_property
    def _phrase_answers(self) -> dict[tuple[str, str, bool], tuple[Negation[Span], ...]]:
        return {}

    def _covering(
        self, phenomenon: str, start: int | str, end: int | None, by_target: bool
    ) -> tuple[Negation[Span], ...]:
        if not isinstance(start, str):
            return self._covering_any(phenomenon, self._places(start, end), by_target)
        # A phrase is often asked about once for each of its occurrences.
        key = phenomenon, start, by_target
        if key not in self._phrase_answers:
            places = self._places(start, end)
            self._phrase_answers[key] = self._covering_any(phenomenon, places, by_target)
        return self._phrase_answers[key]

    def _covering_any(
        self, phenomenon: str, places: list[tuple[int, int]], by_target: bool
    ) -> tuple[Negation[Span], ...]:
        if phenomenon not in self.phenomena:
            raise InputError(f"this model does not mark {phenomenon}")
        key = phenomenon, by_target
        if key not in self._coverages:
            instances = self.instances(phenomenon)
            self._coverages[key] = Coverage(self.text, phenomenon, instances, by_target)
        found = (instance for place in places for instance in self._coverages[key].covering(*place))
        # By identity, since hashing an instance takes as long as its list of targets is.
        return tuple({id(instance): instance for instance in found}.values())

    def _places(self, start: int | str, end: int | None) -> list[tuple[int, int]]:
        if isinstance(start, str):
            places = self._phrase_index.find(start)
            if not places:
                raise InputError(f"the text does not have the words {start!r}")
            return places
        if end is None or not 0 <= start <= end <= len(self.text):
            raise InputError(
                f"{start}-{end} is not a stretch of the {len(self.text)}-character text"
            )
        return [(start, end)]
