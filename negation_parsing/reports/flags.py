"""What a phenomenon and its flag are called, and the flagged entities of a record."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS, PHENOMENA, Sentence, Source
from negation_parsing.reports.markup import counted, escape, readable

_FLAG_OF = {phenomenon: flag for flag, phenomenon in FLAGS.items()}


class Entity(NamedTuple):
    """An entity of a record. `flags` gives, by phenomenon, the cues behind each flag it has."""

    start: int
    text: str
    label: str
    flags: dict[str, str]


def noun(phenomenon: str) -> str:
    """What one instance is called: a *negation*, but a *historical cue*."""
    return phenomenon if phenomenon in PHENOMENA else f"{readable(phenomenon)} cue"


def counted_instances(count: int, phenomenon: str) -> str:
    return counted(count, noun(phenomenon))


def flag_name(phenomenon: str) -> str:
    return readable(_FLAG_OF.get(phenomenon, phenomenon))


def flag_html(phenomenon: str, reason: str = "") -> str:
    title = f' title="{escape(reason)}"' if reason else ""
    return (
        f'<small class="np-flag" data-phenomenon="{escape(phenomenon)}"{title}>'
        f"{escape(flag_name(phenomenon))}</small>"
    )


def entities_html(entities: Sequence[Entity]) -> str:
    if not entities:
        return ""
    items = " ".join(map(_entity_html, entities))
    return f'<div class="np-entities"><span class="np-label">Entities</span> {items}</div>'


def entities_by_sentence(sentences: Sequence[Sentence]) -> list[list[Entity]]:
    """For each sentence, the flagged entities that start in it."""
    found = []
    for source, run in groupby(sentences, lambda sentence: sentence.source):
        entities = sorted(_entities(source), key=lambda entity: entity.start) if source else []
        starts = [entity.start for entity in entities]
        for sentence in run:
            first = last = 0
            if entities and sentence.tokens:
                first = bisect_left(starts, sentence.offsets[0])
                last = bisect_left(starts, sentence.offsets[-1] + len(sentence.tokens[-1]))
            found.append(entities[first:last])
    return found


def _entity_html(entity: Entity) -> str:
    label = entity.label and f' <bdi class="np-label">{escape(entity.label)}</bdi>'
    flags = " ".join(flag_html(phenomenon, reason) for phenomenon, reason in entity.flags.items())
    flags = flags or '<i class="np-label">no flag</i>'
    return f'<span class="np-entity"><bdi>{escape(entity.text)}</bdi>{label} {flags}</span>'


def _entities(source: Source) -> Iterator[Entity]:
    """The user names the list, so an entity is known by its offsets and flags."""
    lists = (value for value in source.fields.values() if isinstance(value, list))
    for item in (item for items in lists for item in items if isinstance(item, dict)):
        start, end = _offset(item.get("start")), _offset(item.get("end"))
        has_flags = any(isinstance(item.get(flag), bool) for flag in FLAGS)
        if has_flags and 0 <= start < end <= len(source.text):
            text = source.text[start:end]
            label = item.get("label")
            flags = {name: _reason(item, flag) for flag, name in FLAGS.items() if item.get(flag)}
            first_letter = end - len(text.lstrip())
            yield Entity(first_letter, text.strip(), label if isinstance(label, str) else "", flags)


def _offset(value: Any) -> int:
    """-1 for what is no offset. A table that had a gap in a column writes 7 as 7.0."""
    is_whole = type(value) is int or (isinstance(value, float) and value.is_integer())
    return int(value) if is_whole else -1


def _reason(item: Mapping[str, Any], flag: str) -> str:
    """The cues and the confidence behind a flag, as far as the record has them."""
    cues, confidence = (
        by_flag.get(flag) if isinstance(by_flag := item.get(key), dict) else None
        for key in ("cues", "confidence")
    )
    reasons = []
    if isinstance(cues, list):
        reasons += [f"“{cue['text']}”" for cue in cues if isinstance(cue, dict) and "text" in cue]
    if isinstance(confidence, float):
        reasons.append(f"confidence {confidence:.2f}")
    return ", ".join(reasons)
