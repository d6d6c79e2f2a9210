"""An answer as flat rows: one for each instance, or for each entity."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from typing import Any

from negation_parsing.annotation import ROLES, TARGET, Span
from negation_parsing.documents.records import Record, is_one_sentence, read_instances, read_offsets
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.sentences import sentence_spans

INSTANCE_COLUMNS = ("sentence", "phenomenon", *ROLES, TARGET, "confidence", "cue_start", "cue_end")
ENTITY_COLUMNS = ("sentence", "entity", "start", "end")
# Between the stretches of a discontinuous part.
_GAP = " … "


def instance_rows(record: Record, language: Language = ENGLISH) -> list[Record]:
    """In the order of their cues. A record without instances has no rows."""
    by_phenomenon = read_instances(record, record["text"])
    if not any(by_phenomenon.values()):
        return []
    sentences = _Sentences(record, language)
    rows = []
    for phenomenon, instances in by_phenomenon.items():
        for instance in instances:
            parts = {role: getattr(instance, role) or () for role in (*ROLES, TARGET)}
            spans = [span for part in parts.values() for span in part]
            start, end = min(span.start for span in spans), max(span.end for span in spans)
            rows.append(
                {
                    "sentence": sentences.around(start, end),
                    "phenomenon": phenomenon,
                    **{role: _joined(part) for role, part in parts.items()},
                    "confidence": instance.confidence,
                    "cue_start": instance.cue[0].start,
                    "cue_end": instance.cue[-1].end,
                }
            )
    return sorted(rows, key=lambda row: row["cue_start"])


def entity_rows(record: Record, key: str, language: Language = ENGLISH) -> list[Record]:
    """Each entity's own keys and flags, with the cues and the confidence of each flag raised."""
    sentences = _Sentences(record, language)
    rows = []
    for entity in record[key]:
        start, end = read_offsets(entity, "entity", record["text"])
        row = {"sentence": sentences.around(start, end), "entity": record["text"][start:end]}
        for name, value in entity.items():
            if name not in ("cues", "confidence"):
                row[free_name(name, row, "entity_")] = value
        for flag, cues in entity["cues"].items():
            row[f"{flag}_cue"] = _joined(Span(**cue) for cue in cues)
            row[f"{flag}_confidence"] = entity["confidence"][flag]
        rows.append(row)
    return rows


def free_name(name: str, taken: Mapping[str, Any], prefix: str) -> str:
    while name in taken:
        name = prefix + name
    return name


def _joined(spans: Iterable[Span]) -> str:
    return _GAP.join(span.text for span in spans)


class _Sentences:
    def __init__(self, record: Record, language: Language) -> None:
        self._text = record["text"]
        whole = [(0, len(self._text))]
        spans = whole if is_one_sentence(record) else sentence_spans(self._text, language)
        self._starts, self._ends = [], []
        for start, end in spans:
            self._starts.append(start)
            self._ends.append(end)

    def around(self, start: int, end: int) -> str:
        """The sentences that ``text[start:end]`` touches."""
        first, after_last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first >= after_last:
            return self._text[start:end]
        return self._text[self._starts[first] : self._ends[after_last - 1]]
