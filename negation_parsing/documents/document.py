"""A text with its analysis: what a model takes, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from negation_parsing.annotation import (
    FLAGS,
    NEGATION,
    SPECULATION,
    Negation,
    Sentence,
    Source,
    Span,
)
from negation_parsing.documents import records
from negation_parsing.documents.coverage import Range
from negation_parsing.documents.phrase_index import PhraseIndex
from negation_parsing.documents.spans import attach_spans, spans_by_phenomenon
from negation_parsing.documents.status import Flagger, Status
from negation_parsing.documents.terms import TermList, Terms, compiled
from negation_parsing.documents.verdicts import (
    UNMENTIONED,
    UNREAD,
    Finding,
    Mention,
    document_verdict,
)
from negation_parsing.errors import InputError
from negation_parsing.text import segment
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.segmentation import Segmentation

if TYPE_CHECKING:
    from negation_parsing.documents.word_scores import WordScores


class Entity(NamedTuple):
    """A span that a record lists. `fields` is its object in that record, with any flags."""

    start: int
    end: int
    fields: dict[str, Any]


@dataclass(frozen=True)
class Document:
    """A text with its tokens, sentences and instances. Every offset indexes `text`.

    `annotation` has the instances of each phenomenon that the model knows, in cue order. `fields`
    holds the other keys of a record, such as its id. `marks_targets` says whether the model tells
    the words that a cue really denies or qualifies from the rest of its scope. `language` is the
    one whose rules split the text. `word_scores` has each word's probability of each flag, from a
    model that gives those. `unread_because` says why the model gave no answer, if it gave none.
    """

    text: str
    segmentation: Segmentation = field(repr=False, compare=False)
    annotation: Mapping[str, tuple[Negation[Span], ...]] = field(default_factory=dict, hash=False)
    fields: Mapping[str, Any] = field(default_factory=dict, hash=False)
    marks_targets: bool = False
    language: Language = field(default=ENGLISH, repr=False, compare=False)
    entities: tuple[Entity, ...] = field(default=(), repr=False, compare=False)
    word_scores: "WordScores | None" = field(default=None, repr=False, compare=False)
    unread_because: str | None = None

    @classmethod
    def from_record(
        cls, record: Mapping[str, Any], language: Language = ENGLISH, bounded: bool = True
    ) -> "Document":
        """The record's text, split once, with every other key in `fields` and no annotation.

        ``tokens`` are used as they are, a ``sentence`` is tokenised, and a ``text`` is split too.
        If `bounded`, a sentence that is too long for a model is refused.
        """
        text = records.read_text(record)
        if records.gives_tokens(record):
            sentence = record["tokens"], records.token_offsets(record["tokens"], text)
            segmentation = Segmentation.of([sentence] if text.strip() else [])
        else:
            split = record.get("sentence") != text
            segmentation = segment(text, split, bounded=bounded, language=language)
        fields = {key: value for key, value in record.items() if key != "text"}
        return cls(text, segmentation, fields=fields, language=language)

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sentence]) -> "Document":
        """The labelled sentences of one text, as a document: the inverse of `to_sentences`."""
        first = sentences[0]
        segmentation = Segmentation.of((each.tokens, each.offsets) for each in sentences)
        annotation = spans_by_phenomenon(sentences, first.annotated)
        fields = first.source.fields if first.source else {}
        return cls(first.text, segmentation, annotation, fields)

    def with_stored_annotation(self) -> "Document":
        """This document with the instances that its record holds for any other phenomena."""
        others = records.without_phenomena(self.fields, self.phenomena)
        stored = replace(
            self, annotation={**self.annotation, **records.read_instances(others, self.text)}
        )
        if self.annotation:
            return stored
        instances = chain.from_iterable(stored.annotation.values())
        return replace(
            stored,
            marks_targets=any(instance.target is not None for instance in instances),
            unread_because=self.fields.get(records.UNREAD_KEY),
        )

    @property
    def phenomena(self) -> tuple[str, ...]:
        """Those that the model knows. Any other has no instances."""
        return tuple(self.annotation)

    @property
    def negations(self) -> tuple[Negation[Span], ...]:
        return self.instances(NEGATION)

    @property
    def speculations(self) -> tuple[Negation[Span], ...]:
        return self.instances(SPECULATION)

    def instances(self, phenomenon: str) -> tuple[Negation[Span], ...]:
        """Those of any phenomenon, by its name or by its flag's, such as "negated"."""
        if phenomenon in self.annotation:
            return self.annotation[phenomenon]
        return self.annotation.get(FLAGS.get(phenomenon, phenomenon), ())

    def status(self, start: int | str, end: int | None = None) -> Status:
        """What the text asserts about ``text[start:end]``, or about a phrase.

        If the phrase has several mentions, a flag is true only if it is true of each.
        """
        if not isinstance(start, str):
            return self.flagger.status(self._mentions(start, end))
        # A phrase is often asked about once for each of its mentions.
        if start not in self._phrase_statuses:
            self._phrase_statuses[start] = self.flagger.status(self._mentions(start, end))
        return self._phrase_statuses[start]

    def find(self, terms: Terms | TermList) -> dict[str, Finding]:
        """Each concept's verdict and mentions.

        `terms` is a list, or a dictionary from a concept to its synonyms. For a long list and many
        texts, make it a `Terms` once.
        """
        terms = compiled(terms)
        mentions: dict[str, list[Mention]] = {}
        for start, end, concept in terms.matches(self.text, self.language):
            status = vars(self.status(start, end))
            mention = Mention(**status, start=start, end=end, text=self.text[start:end])
            mentions.setdefault(concept, []).append(mention)
        without_mentions = Finding(UNREAD if self.unread_because else UNMENTIONED)
        findings = dict.fromkeys(terms.synonyms, without_mentions)
        for concept, listed in mentions.items():
            verdict = document_verdict(mention.verdict for mention in listed)
            findings[concept] = Finding(verdict, tuple(listed))
        return findings

    def is_negated(self, start: int | str, end: int | None = None) -> bool | None:
        """The `negated` of `status`. With a model that marks no targets, that is `in_scope`."""
        return self._flag("negated", start, end)

    def is_speculated(self, start: int | str, end: int | None = None) -> bool | None:
        """Like `is_negated`, for speculation."""
        return self._flag("uncertain", start, end)

    def in_scope(
        self, start: int | str, end: int | None = None, phenomenon: str = NEGATION
    ) -> bool | None:
        """Whether a scope holds most of ``text[start:end]``, or of each mention of a phrase."""
        if phenomenon not in self.annotation:
            phenomenon = FLAGS.get(phenomenon, phenomenon)
        evidence = self.flagger.evidence(phenomenon, self._mentions(start, end), by_scope=True)
        return None if self.unread_because else bool(evidence)

    def to_json(self) -> records.Record:
        """The record that `negation-parsing annotate` writes."""
        record = records.to_record(Source(self.text, self.fields), self.annotation)
        if self.unread_because:
            record[records.UNREAD_KEY] = self.unread_because
        return record

    def to_sentences(self) -> list[Sentence]:
        """The labelled sentences, which `write_corpus` and `score` take.

        A `Sentence` holds its instances whole, so those that one reaches across come as one.
        Those of an unread text are unlabelled, since with no cue they would pass for affirmed.
        """
        fields = {
            key: self.fields[key] for key in self.fields if key not in records.ANNOTATION_KEYS
        }
        sentences = list(self.segmentation.sentences(Source(self.text, fields)))
        is_unread = self.unread_because and not any(self.annotation.values())
        return attach_spans(sentences, {} if is_unread else self.annotation) if sentences else []

    def __str__(self) -> str:
        """A line for each instance, as ``[He was] {un}[<happy>].``, and each sentence with none."""
        from negation_parsing.reports.terminal import marked_lines

        if self.unread_because:
            return f"Not read: {self.unread_because}."
        return "\n".join(
            line for sentence in self.to_sentences() for line in marked_lines(sentence)
        )

    def _repr_html_(self) -> str:
        from negation_parsing.reports.markup import remark
        from negation_parsing.reports.notebook import notebook_html

        return remark(str(self)) if self.unread_because else notebook_html(self.to_sentences())

    @cached_property
    def flagger(self) -> Flagger:
        is_read = not self.unread_because
        return Flagger(self.text, self.annotation, self.marks_targets, self.word_scores, is_read)

    @cached_property
    def _phrase_index(self) -> PhraseIndex:
        return PhraseIndex(self.text)

    @cached_property
    def _phrase_statuses(self) -> dict[str, Status]:
        return {}

    def _flag(self, flag: str, start: int | str, end: int | None) -> bool | None:
        value = getattr(self.status(start, end), flag)
        if value is None and not self.unread_because:
            raise InputError(f"this model does not mark {FLAGS[flag]}")
        return value

    def _mentions(self, start: int | str, end: int | None) -> list[Range]:
        if isinstance(start, str):
            if mentions := self._phrase_index.find(start):
                return mentions
            raise InputError("the text does not have this phrase, as whole words")
        first, last = records.whole_number(start), records.whole_number(end)
        if first is None or last is None:
            raise InputError("ask about a phrase, or give two whole numbers as its offsets")
        if not 0 <= first <= last <= len(self.text):
            raise InputError(f"{first}-{last} is not a span of the {len(self.text)}-character text")
        return [(first, last)]
