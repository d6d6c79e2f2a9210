"""The values in which corpora, mappings, models and scorers meet."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, NamedTuple

from negation_parsing.errors import InputError

NEGATION = "negation"
SPECULATION = "speculation"
PHENOMENA = (NEGATION, SPECULATION)
ROLES = ("cue", "scope", "event")

NOT_IN_WORD = -1


class Piece(NamedTuple):
    """A token, or a stretch of one such as the *un* of *unhappy*.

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


@dataclass(frozen=True, slots=True)
class Negation:
    """One cue with its scope and event, each in text order. A speculation has the same shape."""

    cue: Part
    scope: Part = ()
    event: Part = ()
    confidence: float | None = field(default=None, compare=False)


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
class Sentence:
    """Tokens with their annotation. Two sentences are equal if those are, wherever they came from.

    `annotated` lists the phenomena that were labelled, which tells an unlabelled sentence from a
    negation-free one. `starts` holds the tokens' offsets in `source.text`; without a source, the
    text is the tokens joined by single spaces. `lemmas`, `tags` and `parses` are the *SEM columns,
    empty where the corpus has none. `location` is the file and line, for messages.
    `events_unknown` says in training that the negations may have events that nobody marked.
    """

    tokens: tuple[str, ...]
    negations: tuple[Negation, ...] = ()
    speculations: tuple[Negation, ...] = ()
    annotated: tuple[str, ...] = (NEGATION,)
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

    def instances(self, phenomenon: str) -> tuple[Negation, ...]:
        return {NEGATION: self.negations, SPECULATION: self.speculations}[phenomenon]

    def with_annotation(self, instances: Mapping[str, Iterable[Negation]]) -> "Sentence":
        """This sentence labelled with `instances`, by phenomenon, and with nothing else."""
        return replace(
            self,
            negations=tuple(instances.get(NEGATION, ())),
            speculations=tuple(instances.get(SPECULATION, ())),
            annotated=tuple(name for name in PHENOMENA if name in instances),
        )


def require_labels(sentences: Iterable[Sentence], phenomena: Sequence[str]) -> None:
    for sentence in sentences:
        if set(phenomena).isdisjoint(sentence.annotated):
            raise InputError(
                f"this sentence is unlabelled: it has no {' or '.join(phenomena)} "
                "annotation to train on, evaluate on or take cues from",
                sentence.location,
            )
