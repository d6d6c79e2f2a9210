"""A spaCy pipeline component. spaCy imports this by entry point, so it loads torch only on use."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.tokens import Span as SpacySpan
from spacy.util import minibatch

from negation_parsing import records
from negation_parsing.annotation import NEGATION, ROLES, Sentence, Source
from negation_parsing.inference.annotator import BATCH_SIZE, load_backend
from negation_parsing.inference.document import Document
from negation_parsing.inference.streaming import Backend, Failure, Text, annotate_texts
from negation_parsing.spans import Span
from negation_parsing.text.sentences import sentence_spans

_SPECULATED = "speculated"


@Language.factory(
    "negation_parsing",
    default_config={"ent_types": None, "extension_name": "negex", "device": "auto", "gate": True},
    assigns=["doc.spans", "doc._.negations"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    ent_types: list[str] | None,
    extension_name: str,
    device: str,
    gate: bool = True,
) -> "NegationComponent":
    """`ent_types` and `extension_name` mean what they do in negspacy."""
    return NegationComponent(load_backend(model, device, gate), ent_types or (), extension_name)


class NegationComponent:
    """Sets span groups, exact offsets in `doc._.negations`, and a flag on each entity."""

    def __init__(self, backend: Backend, ent_types: Sequence[str], extension_name: str) -> None:
        self._backend = backend
        self._ent_types = ent_types
        self._flags = {
            name: extension_name if name == NEGATION else _SPECULATED for name in backend.phenomena
        }
        self._register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = BATCH_SIZE) -> Iterator[Doc]:
        # A spawned worker gets this object, but not spaCy's registry of extensions.
        self._register_extensions()
        for batch in minibatch(docs, batch_size):
            answers = annotate_texts(self._backend, map(_text, batch), BATCH_SIZE)
            for doc, answer in zip(batch, answers, strict=True):
                if isinstance(answer, Failure):
                    raise answer.error
                self._mark(doc, answer)
                yield doc

    def _register_extensions(self) -> None:
        for phenomenon, flag in self._flags.items():
            if not Doc.has_extension(records.KEYS[phenomenon]):
                Doc.set_extension(records.KEYS[phenomenon], default=None)
            if not SpacySpan.has_extension(flag):
                SpacySpan.set_extension(flag, default=False)

    def _mark(self, doc: Doc, answer: Document) -> None:
        """Stores only spans and plain data, so that the Doc still serialises."""
        record = answer.to_json()
        entities = [one for one in doc.ents if not self._ent_types or one.label_ in self._ent_types]
        for phenomenon, flag in self._flags.items():
            key = records.KEYS[phenomenon]
            instances = getattr(answer, key)
            doc._.set(key, record[key])
            for role in ROLES:
                doc.spans[f"{phenomenon}_{role}s"] = [
                    _covering(doc, span, role.upper(), str(index))
                    for index, one in enumerate(instances)
                    for span in getattr(one, role)
                ]
            for entity in entities:
                entity._.set(flag, answer.in_scope(entity.start_char, entity.end_char, phenomenon))


def _covering(doc: Doc, span: Span, label: str, identifier: str) -> SpacySpan:
    tokens = doc.char_span(span.start, span.end, alignment_mode="expand")
    return SpacySpan(doc, tokens.start, tokens.end, label=label, span_id=identifier)


def _text(doc: Doc) -> Text:
    source = Source(doc.text)
    return Text(source, _sentences(doc, source))


def _sentences(doc: Doc, source: Source) -> Iterator[Sentence]:
    """The pipeline's own tokens, in its own sentences if it has set any."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
    else:
        starts = [start for start, _ in sentence_spans(source.text)]
    words = (token for token in doc if not token.is_space)
    for _, group in groupby(words, lambda token: bisect_right(starts, token.idx)):
        tokens: list[Token] = list(group)
        yield Sentence(
            tuple(token.text for token in tokens),
            annotated=(),
            source=source,
            starts=tuple(token.idx for token in tokens),
        )
