"""A spaCy pipeline component. spaCy imports this by entry point, so it loads torch only on use."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.tokens import Span as SpacySpan
from spacy.util import minibatch

from negation_parsing.annotation import (
    FLAGS,
    NEGATION,
    ROLES,
    SPECULATION,
    TARGET,
    Sentence,
    Source,
    Span,
)
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.errors import InputError
from negation_parsing.inference import spacy_flags
from negation_parsing.inference.annotator import BATCH_SIZE, load_backend
from negation_parsing.inference.streaming import (
    Backend,
    Failure,
    Text,
    annotate_texts,
    language_of,
    text_of_record,
)
from negation_parsing.text.language import Language as TextLanguage
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.sentences import sentence_spans

_FACTORY = "negation_parsing"
# The attributes of medspaCy's ConText, each with its phenomenon.
_CONTEXT_ATTRIBUTES = {
    "is_negated": FLAGS["negated"],
    "is_uncertain": FLAGS["uncertain"],
    "is_hypothetical": FLAGS["hypothetical"],
    "is_historical": FLAGS["historical"],
    "is_family": FLAGS["other_person"],
}

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


@Language.factory(
    _FACTORY,
    default_config={
        "model": None,
        "ent_types": None,
        "extension_name": "negex",
        "device": "auto",
        "gate": True,
        "span_keys": None,
        "input_span_type": "ents",
        "span_group_name": "medspacy_spans",
        "cues": None,
        "barred_cues": None,
        "pipeline_tokens": None,
    },
    assigns=["doc.spans", "doc._.negations"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    ent_types: list[str] | None,
    extension_name: str,
    device: str,
    gate: bool = True,
    span_keys: list[str] | None = None,
    input_span_type: str = "ents",
    span_group_name: str = "medspacy_spans",
    cues: list[str] | dict[str, list[str]] | None = None,
    barred_cues: list[str] | dict[str, list[str]] | None = None,
    pipeline_tokens: bool | None = None,
) -> "NegationComponent":
    """`ent_types`, `extension_name` and `span_keys` are negspacy's settings, and `input_span_type`
    and `span_group_name` medspaCy's. With `pipeline_tokens`, the model reads spaCy's tokens and
    sentences instead of ours; that is the default only for an English model without targets.
    """
    if input_span_type not in ("ents", "group"):
        raise InputError(f'input_span_type must be "ents" or "group", not {input_span_type!r}')
    groups = [*(span_keys or ()), *([span_group_name] if input_span_type == "group" else ())]
    path = None if model is None else _model_path(nlp, model)
    backend = load_backend(path, device, gate, CueList(cues or (), barred_cues or ()))
    return NegationComponent(
        backend,
        ent_types or (),
        extension_name,
        nlp=nlp,
        name=name,
        span_keys=groups,
        pipeline_tokens=pipeline_tokens,
    )


def _model_path(nlp: Language, model: str) -> str:
    """Where `model` is. The pipeline's meta keeps that, so it loads again from any folder."""
    places = nlp.meta.setdefault(_FACTORY, {}).setdefault("model_paths", {})
    if model in places and Path(places[model]).exists():
        return str(places[model])
    places[model] = str(Path(model).absolute())
    return model


class NegationComponent:
    """Sets span groups, exact offsets in `doc._.negations`, and the flags of every span."""

    def __init__(
        self,
        backend: Backend,
        ent_types: Sequence[str],
        extension_name: str,
        *,
        nlp: Language | None = None,
        name: str = _FACTORY,
        span_keys: Sequence[str] = (),
        pipeline_tokens: bool | None = None,
    ) -> None:
        self.name = name
        self._backend = backend
        self._nlp = nlp or Language()
        self._ent_types = list(ent_types)
        self._doubted_types = set(ent_types)
        self._extension_name = extension_name
        self._span_keys = span_keys
        if pipeline_tokens is None:
            marks_targets = getattr(backend, "marks_targets", False)
            pipeline_tokens = not marks_targets and language_of(backend) == ENGLISH
        self._pipeline_tokens = pipeline_tokens
        self._error_handler: ErrorHandler | None = None
        self._register_extensions(self._attributes())

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler or self._nlp.default_error_handler

    def __call__(self, doc: Doc) -> Doc:
        [error] = self._annotate([doc])
        if error:
            raise error
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = BATCH_SIZE) -> Iterator[Doc]:
        """As in spaCy's own components, a Doc that fails goes to the handler and is left out."""
        for batch in minibatch(docs, batch_size):
            try:
                errors = self._annotate(batch)
            except Exception as error:
                self.get_error_handler()(self.name, self, batch, error)
                continue
            for doc, refusal in zip(batch, errors, strict=True):
                if refusal:
                    self.get_error_handler()(self.name, self, [doc], refusal)
                else:
                    yield doc

    def _annotate(self, docs: Sequence[Doc]) -> list[InputError | None]:
        """Mark the Docs in place, and give the error of each that was refused."""
        attributes = self._attributes()
        # A spawned worker gets this object, but not always spaCy's registry of extensions.
        self._register_extensions(attributes)
        answers = annotate_texts(self._backend, map(self._text, docs), BATCH_SIZE)
        errors: list[InputError | None] = []
        for doc, answer in zip(docs, answers, strict=True):
            if isinstance(answer, Failure):
                errors.append(answer.error)
            else:
                self._mark(doc, answer, attributes)
                errors.append(None)
        return errors

    def _text(self, doc: Doc) -> Text | Failure:
        if not self._pipeline_tokens:
            return text_of_record({"text": doc.text}, "")
        source = Source(doc.text)
        return Text(source, partial(_pipeline_sentences, doc, source))

    def _attributes(self) -> dict[str, str]:
        """The spans' attributes that this component answers, each with its phenomenon."""
        known = self._backend.phenomena
        attributes = {f"is_{name}": name for name in known if name not in FLAGS.values()}
        factories = (self._nlp.get_pipe_meta(name).factory for name in self._nlp.pipe_names)
        # Beside ConText itself, as in a comparison, its attributes keep its answers.
        if "medspacy_context" not in factories:
            attributes |= _CONTEXT_ATTRIBUTES
        if SPECULATION in known:
            attributes["speculated"] = SPECULATION
        if NEGATION in known:
            attributes[self._extension_name] = NEGATION
        return attributes

    def _register_extensions(self, attributes: Iterable[str]) -> None:
        spacy_flags.register(attributes)
        for phenomenon in self._backend.phenomena:
            key = records.KEYS.get(phenomenon, records.OTHERS_KEY)
            if not Doc.has_extension(key):
                Doc.set_extension(key, default=None)

    def _mark(self, doc: Doc, document: Document, attributes: dict[str, str]) -> None:
        """Stores only spans and plain data, so that the Doc still serialises."""
        entities = [
            *doc.ents,
            *(span for key in self._span_keys for span in doc.spans.get(key, ())),
        ]
        if self._doubted_types:
            self._check_ent_types({entity.label_ for entity in entities})
        record = document.to_json()
        for key in records.ANNOTATION_KEYS:
            if key in record:
                doc._.set(key, record[key])
        for phenomenon in document.phenomena:
            for role in (*ROLES, TARGET) if document.marks_targets else ROLES:
                doc.spans[f"{phenomenon}_{role}s"] = [
                    _covering(doc, span, role.upper(), str(index))
                    for index, instance in enumerate(document.instances(phenomenon))
                    for span in getattr(instance, role) or ()
                ]
        answer = spacy_flags.Answer(document, attributes, self._ent_types)
        spacy_flags.store(doc, self.name, answer, entities)

    def _check_ent_types(self, seen: set[str]) -> None:
        """Warn once of a type that the entity finders lack, or that is close to one that occurs."""
        declared = {
            label
            for name, labels in self._nlp.pipe_labels.items()
            if {"doc.ents", "doc.spans"}.intersection(self._nlp.get_pipe_meta(name).assigns)
            for label in labels
        }
        labels = sorted(declared | seen)
        self._doubted_types.difference_update(labels)
        others = [label.casefold() for label in labels if label not in self._ent_types]
        for doubted in sorted(self._doubted_types):
            if declared or get_close_matches(doubted.casefold(), others, cutoff=0.8):
                self._doubted_types.remove(doubted)
                warnings.warn(
                    f"{self.name}: ent_types has {doubted!r}, but the pipeline's labels are "
                    f"{', '.join(labels)}. An entity whose label is not in ent_types gets no flag.",
                    stacklevel=2,
                )


def _covering(doc: Doc, span: Span, label: str, identifier: str) -> SpacySpan:
    tokens = doc.char_span(span.start, span.end, alignment_mode="expand")
    return SpacySpan(doc, tokens.start, tokens.end, label=label, span_id=identifier)


def _pipeline_sentences(doc: Doc, source: Source, language: TextLanguage) -> Iterator[Sentence]:
    """The pipeline's own tokens, in its own sentences if it has set any."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = [start for start, _ in sentence_spans(source.text, language)]
    words = (token for token in doc if not token.is_space)
    for _, group in groupby(words, lambda token: bisect_right(starts, token.idx)):
        tokens: list[Token] = list(group)
        yield Sentence(
            tuple(token.text for token in tokens),
            annotation={},
            source=source,
            starts=tuple(token.idx for token in tokens),
        )
