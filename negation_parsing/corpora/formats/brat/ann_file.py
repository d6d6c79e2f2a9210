"""The lines of a brat ``.ann`` file, to and from instances in character offsets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import count
from pathlib import Path

from negation_parsing.annotation import PHENOMENA
from negation_parsing.errors import InputError
from negation_parsing.files import read_text, split_lines
from negation_parsing.spans import Span, SpanNegation, quote_fault

CONFIGURATION = """\
[entities]
Negation
Speculation
Scope
Event

[relations]
HasScope\tArg1:Negation|Speculation, Arg2:Scope
HasEvent\tArg1:Negation|Speculation, Arg2:Event
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
"""

_PARTS = ("scope", "event")
_TYPES = (*PHENOMENA, *_PARTS)
_LIKE_OURS = re.compile(r"neg|spec$|specul|.*(cue|scope)s?$")
_ENTITY = re.compile(r"(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")
_IDENTIFIER = re.compile(r"[TREAMN]\d\S*|#\S*|\*")
_CONFIDENCE = re.compile(r"AnnotatorNotes\s+(\S+)\s+confidence (\d+(?:\.\d+)?(?:e-\d+)?)")
# A fragment ends at anything that some reader of the file takes for the end of a line.
_FRAGMENT = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


@dataclass(frozen=True)
class Entity:
    type: str
    ranges: list[tuple[int, int]]
    quote: str
    location: str

    @property
    def kind(self) -> str:
        return self.type.lower()

    def fault(self, text: str) -> str:
        """Why the offsets do not fit `text`, or an empty string."""
        for start, end in self.ranges:
            if not start < end <= len(text):
                return f"{start}-{end} is not a stretch of the {len(text)}-character text"
        covered = " ".join(text[start:end] for start, end in self.ranges)
        fault = quote_fault(covered, self.quote)
        return fault and f"the span {fault}"


@dataclass
class Annotations:
    """One file's entities by id, and the ids that each relation or brat event links."""

    entities: dict[str, Entity] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, str, str]] = field(default_factory=list)
    confidences: dict[str, float] = field(default_factory=dict)
    ignored: Counter[str] = field(default_factory=Counter)

    def phenomena(self) -> set[str]:
        return {entity.kind for entity in self.entities.values()} & set(PHENOMENA)

    def first_fault(self, text: str) -> InputError | None:
        for entity in self.entities.values():
            if entity.kind in _TYPES and (fault := entity.fault(text)):
                return InputError(fault, entity.location)
        return None

    def instances(self, text: str) -> dict[str, list[SpanNegation]]:
        """The instances of each phenomenon that occurs, in the order of their cues' lines."""
        parts = self._parts_of_cues()
        found: dict[str, list[SpanNegation]] = {}
        for identifier, own in parts.items():
            cue = self.entities[identifier]
            scope, event = (_spans(text, (one for one in own if one.kind == k)) for k in _PARTS)
            found.setdefault(cue.kind, []).append(
                SpanNegation(_spans(text, [cue]), scope, event, self.confidences.get(identifier))
            )
        return found

    def _parts_of_cues(self) -> dict[str, list[Entity]]:
        """The entities' types say what a link means, whatever its name and direction."""
        parts: dict[str, list[Entity]] = {
            identifier: [] for identifier, one in self.entities.items() if one.kind in PHENOMENA
        }
        linked = set()
        for *ends, location in self.links:
            ends = [self.triggers.get(end, end) for end in ends]
            if unknown := [end for end in ends if end not in self.entities]:
                raise InputError(f"there is no entity {unknown[0]}", location)
            cue, other = ends if ends[0] in parts else reversed(ends)
            if cue not in parts:
                continue
            if self.entities[other].kind not in _PARTS:
                raise InputError(
                    f"this links the cue {cue} to {other}, of type {self.entities[other].type}; "
                    "a cue links only to Scope and Event, and a cue of several words is one "
                    "entity with several fragments",
                    location,
                )
            parts[cue].append(self.entities[other])
            linked.add(other)
        for identifier, entity in self.entities.items():
            if entity.kind in _PARTS and identifier not in linked:
                raise InputError(
                    f"the {entity.type} {identifier} has no cue; draw a relation to it from a "
                    "Negation or Speculation, or delete it",
                    entity.location,
                )
        return parts


def _spans(text: str, entities: Iterable[Entity]) -> tuple[Span, ...]:
    """Fragments with only white space between them, such as a line break, are one span."""
    ranges: list[list[int]] = []
    for start, end in sorted(one for entity in entities for one in entity.ranges):
        if ranges and not text[ranges[-1][1] : start].strip():
            ranges[-1][1] = max(ranges[-1][1], end)
        else:
            ranges.append([start, end])
    return tuple(Span(start, end, text[start:end]) for start, end in ranges)


def parse(path: Path) -> Annotations:
    found = Annotations()
    for number, line in enumerate(split_lines(read_text(path)), 1):
        if line.strip():
            identifier, *rest = line.split(None, 1)
            _add_line(found, identifier, "".join(rest).rstrip(), f"{path}:{number}")
    return found


def _add_line(found: Annotations, identifier: str, rest: str, location: str) -> None:
    if not _IDENTIFIER.fullmatch(identifier) or not (rest or identifier[0] == "#"):
        raise InputError(
            f"expected a brat line, such as 'T1<tab>Negation 6 9<tab>not'; this one starts with "
            f"{identifier[:40]!r}",
            location,
        )
    if identifier in found.entities or identifier in found.triggers:
        raise InputError(f"the id {identifier} is used twice", location)
    if identifier[0] == "T":
        entity = found.entities[identifier] = _entity(rest, location)
        if entity.kind not in _TYPES:
            found.ignored[f"{entity.type} entities"] += 1
    elif identifier[0] in "RE":
        ends = [argument.partition(":")[2] for argument in rest.split()]
        if identifier[0] == "R":
            ends = ends[1:] if len(ends) == 3 else [""]
        if not all(ends):
            raise InputError(
                "expected a relation, as in 'HasScope Arg1:T1 Arg2:T2', or an event, as in "
                "'Negation:T1 Scope:T2'",
                location,
            )
        if identifier[0] == "E":
            found.triggers[identifier] = ends[0]
        found.links += [(ends[0], other, location) for other in ends[1:]]
    elif identifier[0] in "AM":
        # Some projects mark negation by an attribute, which has no cue.
        found.ignored[f"{rest.split()[0]} attributes"] += 1
    elif confidence := _CONFIDENCE.fullmatch(rest):
        found.confidences[confidence[1]] = float(confidence[2])


def _entity(line: str, location: str) -> Entity:
    found = _ENTITY.fullmatch(line)
    if not found or not found[3]:
        raise InputError(
            "expected a type, offsets and the quoted text, as in 'Scope 0 5;10 14<tab>It is good'",
            location,
        )
    kind = found[1].lower()
    if kind not in _TYPES and (_LIKE_OURS.match(kind) or get_close_matches(kind, _TYPES, 1, 0.8)):
        raise InputError(
            f"the entity type {found[1]!r} looks like one of Negation, Speculation, Scope and "
            "Event; spell it so, or give it a name unlike them",
            location,
        )
    offsets = list(map(int, re.findall(r"\d+", found[2])))
    return Entity(found[1], list(zip(offsets[::2], offsets[1::2], strict=True)), found[3], location)


def format_lines(instances: Mapping[str, Sequence[SpanNegation]]) -> Iterator[str]:
    entities, relations, notes = count(1), count(1), count(1)
    for phenomenon, of_kind in instances.items():
        for one in of_kind:
            cue = f"T{next(entities)}"
            if not (line := _format_entity(phenomenon, one.cue)):
                raise InputError("brat cannot hold a cue that is only white space")
            yield f"{cue}\t{line}\n"
            for role, spans in zip(_PARTS, (one.scope, one.event), strict=True):
                if line := _format_entity(role, spans):
                    part = f"T{next(entities)}"
                    yield f"{part}\t{line}\n"
                    yield f"R{next(relations)}\tHas{role.title()} Arg1:{cue} Arg2:{part}\n"
            if one.confidence is not None:
                yield f"#{next(notes)}\tAnnotatorNotes {cue}\tconfidence {one.confidence}\n"


def _format_entity(kind: str, spans: Iterable[Span]) -> str:
    fragments = [(span.start, one) for span in spans for one in _FRAGMENT.finditer(span.text)]
    if not fragments:
        return ""
    offsets = ";".join(f"{start + one.start()} {start + one.end()}" for start, one in fragments)
    return f"{kind.title()} {offsets}\t{' '.join(one[0] for _, one in fragments)}"
