"""The lines of a brat ``.ann`` file: parsing them, and writing instances as them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from negation_parsing.annotation import PHENOMENA, Negation, Span, in_order
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.corpora.formats.brat.type_names import PARTS, RESERVED, TypeNames
from negation_parsing.errors import InputError

# A cue's attribute, which tells a target of no words from one that nobody marked.
_NO_TARGET = "NoTarget"

_CONFIGURATION = f"""\
[entities]
{{cue_lines}}
Scope
Event
Target

[relations]
HasScope\tArg1:{{cues}}, Arg2:Scope
HasEvent\tArg1:{{cues}}, Arg2:Event
HasTarget\tArg1:{{cues}}, Arg2:Target
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>

[events]

[attributes]
{_NO_TARGET}\tArg:{{cues}}
"""

_ENTITY = re.compile(r"(\S+)\s+(\d{1,12}\s+\d{1,12}(?:\s*;\s*\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")
_IDENTIFIER = re.compile(r"[TREAMN]\d\S*|#\S*|\*")
_CONFIDENCE = re.compile(r"AnnotatorNotes\s+(\S+)\s+confidence (\d+(?:\.\d+)?(?:e-\d+)?)")
# A fragment ends at anything that some reader of the file takes for the end of a line.
_FRAGMENT = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


class Entity(NamedTuple):
    """`type` is the file's name for it, and `meaning` is what `TypeNames` makes of that."""

    type: str
    meaning: str
    ranges: list[tuple[int, int]]
    quote: str
    location: str

    @property
    def is_cue(self) -> bool:
        return self.meaning not in RESERVED


class Link(NamedTuple):
    """A relation, or one argument of a brat event. `ends` are ids of entities or brat events."""

    type: str
    meaning: str | None
    ends: tuple[str, str]
    location: str


@dataclass
class AnnFile:
    """Everything is by id. `triggers` has the entity of each brat event."""

    entities: dict[str, Entity] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    confidences: dict[str, float] = field(default_factory=dict)
    without_target: set[str] = field(default_factory=set)
    other_attributes: Counter[str] = field(default_factory=Counter)


def parse(path: Path, names: TypeNames) -> AnnFile:
    parsed = AnnFile()
    for number, line in enumerate(split_lines(read_text(path)), 1):
        if line.strip():
            identifier, *rest = line.split(None, 1)
            _add_line(parsed, identifier, "".join(rest).rstrip(), names, f"{path}:{number}")
    return parsed


def _add_line(parsed: AnnFile, identifier: str, rest: str, names: TypeNames, location: str) -> None:
    if not _IDENTIFIER.fullmatch(identifier) or not (rest or identifier[0] == "#"):
        raise InputError("expected a brat line, such as 'T1<tab>Negation 6 9<tab>not'", location)
    if identifier in parsed.entities or identifier in parsed.triggers:
        raise InputError(f"the id {identifier} is used twice", location)
    if identifier[0] == "T":
        parsed.entities[identifier] = _entity(rest, names, location)
    elif identifier[0] == "R":
        name, *arguments = rest.split()
        ends = [end for _, end in _arguments(arguments, location)]
        if len(ends) != 2:
            raise _bad_link(location)
        parsed.links.append(Link(name, names.of_link(name), (ends[0], ends[1]), location))
    elif identifier[0] == "E":
        (_, trigger), *roles = _arguments(rest.split(), location)
        parsed.triggers[identifier] = trigger
        for role, end in roles:
            parsed.links.append(Link(role, names.of_link(role), (trigger, end), location))
    elif identifier[0] in "AM":
        name, *holders = rest.split()
        if name == _NO_TARGET:
            parsed.without_target.update(holders)
        else:
            # Some projects mark negation by an attribute, which has no cue.
            parsed.other_attributes[name] += 1
    elif confidence := _CONFIDENCE.fullmatch(rest):
        parsed.confidences[confidence[1]] = float(confidence[2])


def _arguments(words: Sequence[str], location: str) -> list[tuple[str, str]]:
    arguments = [word.partition(":")[::2] for word in words]
    if not all(end for _, end in arguments):
        raise _bad_link(location)
    return arguments


def _bad_link(location: str) -> InputError:
    return InputError(
        "expected a relation, as in 'HasScope Arg1:T1 Arg2:T2', or an event, as in "
        "'Negation:T1 Scope:T2'",
        location,
    )


def _entity(line: str, names: TypeNames, location: str) -> Entity:
    match = _ENTITY.fullmatch(line)
    if not match or not match[3]:
        raise InputError(
            "expected a type, offsets and the quoted text, as in 'Scope 0 5;10 14<tab>It is good'",
            location,
        )
    offsets = list(map(int, re.findall(r"\d+", match[2])))
    ranges = list(zip(offsets[::2], offsets[1::2], strict=True))
    return Entity(match[1], names.of_entity(match[1], location), ranges, match[3], location)


def configuration(phenomena: Iterable[str]) -> str:
    """The ``annotation.conf`` that brat needs in order to edit our files."""
    cue_types = [name.title() for name in in_order([*PHENOMENA, *phenomena])]
    return _CONFIGURATION.format(cue_lines="\n".join(cue_types), cues="|".join(cue_types))


def format_lines(instances: Mapping[str, Sequence[Negation[Span]]]) -> Iterator[str]:
    entities, relations, attributes, notes = count(1), count(1), count(1), count(1)
    for phenomenon, listed in instances.items():
        if phenomenon in RESERVED:
            raise InputError(f"brat cannot hold a phenomenon named {phenomenon}; rename it")
        for instance in listed:
            cue = f"T{next(entities)}"
            if not (line := _format_entity(phenomenon, instance.cue)):
                raise InputError("brat cannot hold a cue that is only white space")
            yield f"{cue}\t{line}\n"
            for role in PARTS:
                if line := _format_entity(role, getattr(instance, role) or ()):
                    part = f"T{next(entities)}"
                    yield f"{part}\t{line}\n"
                    yield f"R{next(relations)}\tHas{role.title()} Arg1:{cue} Arg2:{part}\n"
            if instance.target == ():
                yield f"A{next(attributes)}\t{_NO_TARGET} {cue}\n"
            if instance.confidence is not None:
                yield f"#{next(notes)}\tAnnotatorNotes {cue}\tconfidence {instance.confidence}\n"


def _format_entity(name: str, spans: Iterable[Span]) -> str:
    fragments = [
        Span(span.start + match.start(), span.start + match.end(), match[0])
        for span in spans
        for match in _FRAGMENT.finditer(span.text)
    ]
    if not fragments:
        return ""
    offsets = ";".join(f"{fragment.start} {fragment.end}" for fragment in fragments)
    return f"{name.title()} {offsets}\t{' '.join(fragment.text for fragment in fragments)}"
