"""The values in which corpora, mappings, models and scorers meet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar

from negation_parsing.errors import InputError

NEGATION = "negation"
SPECULATION = "speculation"
# These two have a JSON key of their own. Any other name can be a phenomenon too.
PHENOMENA = (NEGATION, SPECULATION)
ROLES = ("cue", "scope", "event")
# A fourth part, which only some corpora and models mark.
TARGET = "target"
# Each flag that an entity can have, and the phenomenon whose cues raise it.
FLAGS = {
    "negated": NEGATION,
    "uncertain": SPECULATION,
    "hypothetical": "hypothetical",
    "historical": "historical",
    "other_person": "other_person",
}
FLAG_OF = {phenomenon: flag for flag, phenomenon in FLAGS.items()}

_PHENOMENON_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")

NOT_IN_WORD = -1


class Piece(NamedTuple):
    """A token, or a part of one such as the *un* of *unhappy*.

    `token` counts from 0 and `start` is the offset of `text` inside the token. A *SEM cell may
    hold text that its word lacks; `start` is then `NOT_IN_WORD`.
    """

    token: int
    text: str
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Part = tuple[Piece, ...]


def whole_tokens(tokens: Sequence[str], positions: Iterable[int]) -> Part:
    """The part made of the whole tokens at `positions`."""
    return tuple(Piece(position, tokens[position]) for position in sorted(set(positions)))


class Span(NamedTuple):
    """``text`` is ``document.text[start:end]``."""

    start: int
    end: int
    text: str


_Unit = TypeVar("_Unit", Piece, Span)


@dataclass(frozen=True, slots=True)
class Negation(Generic[_Unit]):
    """An instance of any phenomenon: one cue with its scope and event, each in text order.

    The parts are made of `Piece`s in a `Sentence`, and of `Span`s in a `Document`. `target` holds
    the words that the cue really denies or qualifies, or None if nobody marked them. Equality
    leaves out the confidence.
    """

    cue: tuple[_Unit, ...]
    scope: tuple[_Unit, ...] = ()
    event: tuple[_Unit, ...] = ()
    confidence: float | None = field(default=None, compare=False)
    target: tuple[_Unit, ...] | None = None


class FlatSpan(NamedTuple):
    """Tokens `start` to `end` (exclusive) as a cue or a scope, with no link between the two."""

    phenomenon: str
    role: str
    start: int
    end: int


@dataclass(frozen=True, eq=False, slots=True)
class Source:
    """A text as the user gave it, with its record's other keys. Its sentences share this object."""

    text: str
    fields: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Syntax:
    """A dependency tree. Words count from 1, and a head of 0 is the root.

    `enhanced` holds the (head, dependent, relation) arcs of the enhanced graph, if there is one.
    """

    heads: tuple[int, ...]
    relations: tuple[str, ...]
    enhanced: tuple[tuple[int, int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class _SentenceFields:
    tokens: tuple[str, ...]
    annotation: Mapping[str, tuple[Negation, ...]] = field(hash=False)
    source: Source | None = field(default=None, compare=False, repr=False)
    starts: tuple[int, ...] = field(default=(), compare=False, repr=False)
    lemmas: tuple[str, ...] = field(default=(), compare=False, repr=False)
    tags: tuple[str, ...] = field(default=(), compare=False, repr=False)
    parses: tuple[str, ...] = field(default=(), compare=False, repr=False)
    document: str = field(default="", compare=False)
    number: str = field(default="", compare=False)
    split: str = field(default="", compare=False, repr=False)
    location: str = field(default="", compare=False, repr=False)
    syntax: Syntax | None = field(default=None, compare=False, repr=False)
    events_unknown: bool = field(default=False, compare=False, repr=False)
    flat_spans: tuple[FlatSpan, ...] | None = field(default=None, compare=False, repr=False)


class Sentence(_SentenceFields):
    """Tokens with their annotation. Two sentences are equal if those are, wherever they came from.

    `annotation` has the instances of each phenomenon that was labelled, so ``{}`` is an unlabelled
    sentence. `negations` is short for its entry for negation, and the default is to have none.

    `starts` holds the tokens' offsets in `source.text`; without a source, the text is the tokens
    joined by single spaces. `lemmas`, `tags` and `parses` are the *SEM columns, empty where the
    corpus has none. `document`, `number` and `split` place it in its corpus, and `location` is the
    file and line, for messages. `syntax` is its dependency tree. `events_unknown` says in training
    that the negations may have events that nobody marked. `flat_spans` is the annotation as
    published, if the corpus has tags in place of instances.
    """

    __slots__ = ()

    def __init__(
        self,
        tokens: tuple[str, ...],
        negations: Iterable[Negation] | None = None,
        *,
        annotation: Mapping[str, tuple[Negation, ...]] | None = None,
        location: str = "",
        **fields: Any,
    ) -> None:
        if negations is not None or annotation is None:
            annotation = {**(annotation or {}), NEGATION: tuple(negations or ())}
        super().__init__(tokens, annotation, location=location, **fields)

    @property
    def text(self) -> str:
        """The string that `offsets` index: the whole source, which may hold other sentences."""
        return self.source.text if self.source else " ".join(self.tokens)

    @property
    def offsets(self) -> tuple[int, ...]:
        """Where each token starts in `text`."""
        if self.source:
            return self.starts
        return tuple(accumulate((len(token) + 1 for token in self.tokens), initial=0))[:-1]

    @property
    def annotated(self) -> tuple[str, ...]:
        """The phenomena that were labelled."""
        return in_order(self.annotation)

    def instances(self, phenomenon: str) -> tuple[Negation, ...]:
        return self.annotation.get(phenomenon, ())

    @property
    def negations(self) -> tuple[Negation, ...]:
        return self.instances(NEGATION)

    @property
    def speculations(self) -> tuple[Negation, ...]:
        return self.instances(SPECULATION)

    @property
    def all_instances(self) -> tuple[Negation, ...]:
        """Those of every phenomenon."""
        return tuple(instance for name in self.annotated for instance in self.annotation[name])

    def with_negations(self, negations: Iterable[Negation]) -> "Sentence":
        """This sentence with other negations, and the rest of its annotation as it is."""
        return replace(self, annotation={**self.annotation, NEGATION: tuple(negations)})

    def with_annotation(self, instances: Mapping[str, Iterable[Negation]]) -> "Sentence":
        """This sentence labelled with `instances`, by phenomenon, and with nothing else."""
        annotation = {name: tuple(instances[name]) for name in in_order(instances)}
        return replace(self, annotation=annotation, flat_spans=None)


def in_order(phenomena: Iterable[str]) -> tuple[str, ...]:
    """Each name once: negation, speculation, and then the others alphabetically."""
    return tuple(sorted(set(phenomena), key=lambda name: (name not in PHENOMENA, name)))


def check_phenomenon(name: object) -> str:
    """`name`, if it can name a phenomenon. Names become JSON keys, brat types and file names."""
    if not isinstance(name, str) or not _PHENOMENON_NAME.fullmatch(name):
        raise InputError(
            f"{name!r:.60} cannot name a phenomenon; use up to 40 small letters, digits and "
            "underscores, starting with a letter"
        )
    return name


def require_labels(sentences: Iterable[Sentence], phenomena: Sequence[str]) -> None:
    for sentence in sentences:
        if set(phenomena).isdisjoint(sentence.annotation):
            raise InputError(
                f"this sentence is unlabelled: it has no {' or '.join(phenomena)} "
                "annotation to train on, evaluate on or take cues from",
                sentence.location,
            )
