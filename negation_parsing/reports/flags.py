"""What a phenomenon and its flag are called, and the flagged entities of a record."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS, PHENOMENA, Sentence, Source
from negation_parsing.documents.entities import flagged_entities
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
    by_sentence = []
    for source, run in groupby(sentences, lambda sentence: sentence.source):
        entities = sorted(_entities(source), key=lambda entity: entity.start) if source else []
        starts = [entity.start for entity in entities]
        for sentence in run:
            first = last = 0
            if entities and sentence.tokens:
                first = bisect_left(starts, sentence.offsets[0])
                last = bisect_left(starts, sentence.offsets[-1] + len(sentence.tokens[-1]))
            by_sentence.append(entities[first:last])
    return by_sentence


def _entity_html(entity: Entity) -> str:
    label = entity.label and f' <bdi class="np-label">{escape(entity.label)}</bdi>'
    flags = " ".join(flag_html(phenomenon, reason) for phenomenon, reason in entity.flags.items())
    flags = flags or '<i class="np-label">no flag</i>'
    return f'<span class="np-entity"><bdi>{escape(entity.text)}</bdi>{label} {flags}</span>'


def _entities(source: Source) -> Iterator[Entity]:
    for start, end, fields in flagged_entities(source.fields, source.text):
        text = source.text[start:end]
        flags = {FLAGS[flag]: _reason(fields, flag) for flag in FLAGS if fields.get(flag) is True}
        yield Entity(end - len(text.lstrip()), text.strip(), entity_label(fields), flags)


def entity_label(fields: Mapping[str, Any]) -> str:
    """Under the key that most tools use, or else Label Studio's or MedCAT's."""
    label = fields.get("label") or fields.get("labels") or fields.get("pretty_name")
    names = label if isinstance(label, list) else [label]
    return ", ".join(name for name in names if isinstance(name, str))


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
