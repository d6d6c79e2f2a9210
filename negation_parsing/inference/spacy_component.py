"""A spaCy pipeline component. spaCy imports this by entry point, so it loads torch only on use."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from negation_parsing.annotation import (
    FLAGS,
    NEGATION,
    ROLES,
    SPECULATION,
    TARGET,
)
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.errors import InputError
from negation_parsing.inference import spacy_flags, spacy_modifiers
from negation_parsing.inference.answers import BadRecord, answer
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import BATCH_SIZE, DocumentModel
from negation_parsing.inference.spacy_groups import AlignedGroup
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.text.language import Language as TextLanguage
from negation_parsing.text.languages import language_of_code
from negation_parsing.text.segmentation import Segmentation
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
        "pipeline_tokens": False,
        "thresholds": None,
        "language": None,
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
    gate: bool,
    span_keys: list[str] | None,
    input_span_type: str,
    span_group_name: str,
    cues: list[str] | dict[str, list[str]] | None,
    barred_cues: list[str] | dict[str, list[str]] | None,
    pipeline_tokens: bool | None,
    thresholds: dict[str, float] | None,
    language: str | None,
) -> "NegationComponent":
    """`ent_types`, `extension_name` and `span_keys` are negspacy's settings, and `input_span_type`
    and `span_group_name` medspaCy's. With `pipeline_tokens`, the model reads spaCy's tokens and
    sentences instead of ours. The packaged model is that of `language`, or else of the pipeline's.
    """
    if input_span_type not in ("ents", "group"):
        raise InputError(f'input_span_type must be "ents" or "group", not {input_span_type!r}')
    groups = [*(span_keys or ()), *([span_group_name] if input_span_type == "group" else ())]
    path = None if model is None else _model_path(nlp, model)
    if not path and not language and language_of_code(nlp.lang or "") in PACKAGED_MODELS:
        language = nlp.lang
    cue_list = CueList(cues or (), barred_cues or ())
    loaded = load_model(path, device, gate, cue_list, thresholds=thresholds, language=language)
    return NegationComponent(
        loaded, nlp, name, ent_types or [], extension_name, groups, bool(pipeline_tokens)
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
        model: DocumentModel,
        nlp: Language,
        name: str,
        ent_types: list[str],
        extension_name: str,
        span_keys: Sequence[str],
        pipeline_tokens: bool,
    ) -> None:
        self.name = name
        self._model = model
        self._nlp = nlp
        self._ent_types = ent_types
        self._doubted_types = set(ent_types)
        self._extension_name = extension_name
        self._span_keys = span_keys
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
        answers = answer(self._model, map(self._input_record, docs), on_error="record")
        errors: list[InputError | None] = []
        for doc, (_, result) in zip(docs, answers, strict=True):
            if isinstance(result, BadRecord):
                errors.append(result.error)
            else:
                self._mark(doc, result, attributes)
                errors.append(None)
        return errors

    def _input_record(self, doc: Doc) -> InputRecord:
        given = _segmentation(doc, self._model.language) if self._pipeline_tokens else None
        return InputRecord({"text": doc.text}, segmentation=given)

    def _attributes(self) -> dict[str, str]:
        """The spans' attributes that this component answers, each with its phenomenon."""
        known = self._model.phenomena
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
        spacy_modifiers.register()
        if not Doc.has_extension(records.UNREAD_KEY):
            Doc.set_extension(records.UNREAD_KEY, default=None)
        for phenomenon in self._model.phenomena:
            key = records.KEYS.get(phenomenon, records.OTHERS_KEY)
            if not Doc.has_extension(key):
                Doc.set_extension(key, default=None)

    def _mark(self, doc: Doc, document: Document, attributes: dict[str, str]) -> None:
        """Stores only spans and plain data, so that the Doc still serialises."""
        # A pipeline may have a component for each language.
        if document.unread_because and spacy_flags.was_read(doc):
            return
        entities = [
            *doc.ents,
            *(span for key in self._span_keys for span in doc.spans.get(key, ())),
        ]
        if self._doubted_types:
            self._check_ent_types({entity.label_ for entity in entities})
        record = document.to_json()
        doc._.set(records.UNREAD_KEY, document.unread_because)
        for key in records.ANNOTATION_KEYS:
            if key in record:
                doc._.set(key, record[key])
        for phenomenon in document.phenomena:
            for role in (*ROLES, TARGET) if document.marks_targets else ROLES:
                spans = [
                    (span, str(index))
                    for index, instance in enumerate(document.instances(phenomenon))
                    for span in getattr(instance, role) or ()
                ]
                group = f"{phenomenon}_{role}s"
                doc.spans[group] = AlignedGroup(doc, group, role.upper(), spans)
        spacy_flags.store(doc, self.name, document, attributes, self._ent_types, entities)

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


def _segmentation(doc: Doc, language: TextLanguage) -> Segmentation:
    """The pipeline's own tokens, in its own sentences if it has set any."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = [start for start, _ in sentence_spans(doc.text, language)]
    words = (token for token in doc if not token.is_space)
    groups = groupby(words, lambda token: bisect_right(starts, token.idx))
    sentences = (list(tokens) for _, tokens in groups)
    return Segmentation.of(
        ([token.text for token in tokens], [token.idx for token in tokens]) for tokens in sentences
    )
