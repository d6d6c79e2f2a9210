"""From a brat file's entities and the links between them to instances."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from negation_parsing.annotation import TARGET, Negation, Span
from negation_parsing.corpora.formats.brat.ann_file import AnnFile, Entity, Link
from negation_parsing.corpora.formats.brat.type_names import (
    HOW_TO_MAP,
    IGNORE,
    PARTS,
    SAME_CUE,
    SAME_SCOPE,
)
from negation_parsing.errors import InputError

Ranges = list[tuple[int, int]]


@dataclass
class Cue:
    """One instance, as the ids of its entities. `words` has several if links joined them."""

    words: list[str]
    parts: dict[str, list[str]] = field(default_factory=lambda: {role: [] for role in PARTS})


class LinkedCues:
    """A file's cues with their parts, in the order of the cues' lines."""

    def __init__(self, parsed: AnnFile) -> None:
        self._parsed = parsed
        self._cues = {key: Cue([key]) for key, entity in parsed.entities.items() if entity.is_cue}
        self._between_cues: dict[str, list[tuple[str, str]]] = {SAME_CUE: [], SAME_SCOPE: []}
        self.entities = {key: parsed.entities[key] for key in self._cues}
        """The entities that are in some instance, by id."""
        self.ignored = Counter[str]()
        for link in parsed.links:
            self._follow(link)
        self._count_unused()
        self._merge_linked_cues()

    def instances(self, text: str, ranges: Mapping[str, Ranges]) -> dict[str, list[Negation[Span]]]:
        """The instances of each phenomenon that occurs. `ranges` places `entities` in `text`."""

        def spans(keys: Iterable[str]) -> tuple[Span, ...]:
            return _spans(text, [bounds for key in keys for bounds in ranges[key]])

        instances: dict[str, list[Negation[Span]]] = {}
        for key, cue in self._cues.items():
            scope, event, target = (spans(cue.parts[role]) for role in PARTS)
            is_target_marked = cue.parts[TARGET] or key in self._parsed.without_target
            confidence = self._parsed.confidences.get(key)
            instance = Negation(
                spans(cue.words), scope, event, confidence, target if is_target_marked else None
            )
            instances.setdefault(self.entities[key].meaning, []).append(instance)
        return instances

    def _follow(self, link: Link) -> None:
        """Unless the user gave the link a meaning, the type at its other end gives it one."""
        ends = [self._parsed.triggers.get(end, end) for end in link.ends]
        if unknown := [end for end in ends if end not in self._parsed.entities]:
            raise InputError(f"there is no entity {unknown[0]}", link.location)
        cue, other = ends if ends[0] in self._cues else reversed(ends)
        if link.meaning == IGNORE or (link.meaning and cue not in self._cues):
            self.ignored[f"{link.type} links"] += 1
            return
        if cue not in self._cues:
            return
        entity = self._parsed.entities[other]
        meaning = link.meaning or entity.meaning
        if meaning in PARTS:
            self._cues[cue].parts[meaning].append(other)
            self.entities[other] = entity
        elif meaning in self._between_cues and entity.meaning == self.entities[cue].meaning:
            self._between_cues[meaning].append((cue, other))
        else:
            raise _meaningless(link, cue, other, entity)

    def _count_unused(self) -> None:
        for key, entity in self._parsed.entities.items():
            if key in self.entities:
                continue
            # Other projects use Target, and a user's own types, for more than parts of instances.
            if entity.type.lower() == entity.meaning in ("scope", "event"):
                raise InputError(
                    f"the {entity.type} {key} has no cue; draw a relation to it from a "
                    f"Negation or Speculation, or delete it. If its cue has another type, "
                    f"{HOW_TO_MAP}",
                    entity.location,
                )
            self.ignored[f"{entity.type} entities"] += 1
        for name, count in self._parsed.other_attributes.items():
            self.ignored[f"{name} attributes"] += count

    def _merge_linked_cues(self) -> None:
        same_cue, same_scope = self._between_cues[SAME_CUE], self._between_cues[SAME_SCOPE]
        for group in _connected([*same_cue, *same_scope]):
            cues = [self._cues[key] for key in group]
            parts = {role: [key for cue in cues for key in cue.parts[role]] for role in PARTS}
            for cue in cues:
                cue.parts = parts
        for first, *others in _connected(same_cue):
            self._cues[first].words += others
            for key in others:
                del self._cues[key]


def _meaningless(link: Link, cue: str, other: str, entity: Entity) -> InputError:
    if link.meaning:
        remedy = f"{link.meaning} applies only between two cues of one phenomenon"
    else:
        remedy = (
            "a cue links to Scope, Event and Target, and a cue of several words is one entity with "
            f"several fragments. For any other link, {HOW_TO_MAP}"
        )
    return InputError(
        f"{link.type} links the cue {cue} to {other}, of type {entity.type}; {remedy}",
        link.location,
    )


def _connected(pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The groups that `pairs` join, directly or through others."""
    neighbours: dict[str, list[str]] = {}
    for first, second in pairs:
        neighbours.setdefault(first, []).append(second)
        neighbours.setdefault(second, []).append(first)
    groups = []
    for start in list(neighbours):
        group, waiting = [], [start]
        while waiting:
            if (key := waiting.pop()) in neighbours:
                group.append(key)
                waiting += neighbours.pop(key)
        if group:
            groups.append(group)
    return groups


def _spans(text: str, ranges: Ranges) -> tuple[Span, ...]:
    """Fragments with only white space between them, such as a line break, are one span."""
    merged: list[list[int]] = []
    for start, end in sorted(ranges):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return tuple(Span(start, end, text[start:end]) for start, end in merged)


def without_cue(instance: Negation[Span]) -> Negation[Span]:
    """The instance with its cue cut out of its scope, which is easier to draw across the cue."""
    scope = list(instance.scope)
    for cue in instance.cue:
        scope = [
            Span(start, end, span.text[start - span.start : end - span.start])
            for span in scope
            for start, end in (
                (span.start, min(span.end, cue.start)),
                (max(span.start, cue.end), span.end),
            )
            if start < end
        ]
    return replace(instance, scope=tuple(scope))
