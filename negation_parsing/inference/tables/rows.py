"""A document as flat rows: one for each instance, or for each entity."""

from collections.abc import Iterable

from negation_parsing.annotation import FLAGS, ROLES, TARGET
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record, free_name

INSTANCE_COLUMNS = ("sentence", "phenomenon", *ROLES, TARGET, "confidence", "cue_start", "cue_end")
ENTITY_COLUMNS = ("sentence", "entity", "start", "end")
# Between the spans of a discontinuous part.
_GAP = " … "


def instance_rows(document: Document) -> list[Record]:
    """In the order of their cues. A document without instances has no rows."""
    rows = []
    for phenomenon, instances in document.with_stored_annotation().annotation.items():
        for instance in instances:
            parts = {role: getattr(instance, role) or () for role in (*ROLES, TARGET)}
            spans = [span for part in parts.values() for span in part]
            start, end = min(span.start for span in spans), max(span.end for span in spans)
            rows.append(
                {
                    "sentence": _sentences_around(document, start, end),
                    "phenomenon": phenomenon,
                    **{role: _joined(span.text for span in part) for role, part in parts.items()},
                    "confidence": instance.confidence,
                    "cue_start": instance.cue[0].start,
                    "cue_end": instance.cue[-1].end,
                }
            )
    return sorted(rows, key=lambda row: row["cue_start"])


def entity_rows(document: Document) -> list[Record]:
    """Each entity's own keys and flags, with the cues and the confidence of each flag raised."""
    rows = []
    for start, end, fields in document.entities:
        row = {"sentence": _sentences_around(document, start, end)}
        row["entity"] = document.text[start:end]
        for name, value in fields.items():
            if name not in ("cues", "confidence", "scores"):
                row[free_name(name, row, "entity_")] = value
        row |= {f"{flag}_score": score for flag, score in fields["scores"].items()}
        for flag, cues in fields["cues"].items():
            row[f"{flag}_cue"] = _joined(cue["text"] for cue in cues)
            row[f"{flag}_confidence"] = fields["confidence"].get(flag)
        if isinstance(scores := fields.get("scores"), dict) and scores.keys() <= FLAGS.keys():
            row |= {f"{flag}_score": score for flag, score in scores.items()}
        elif scores is not None:
            row["scores"] = scores
        rows.append(row)
    return rows


def _joined(texts: Iterable[str]) -> str:
    return _GAP.join(texts)


def _sentences_around(document: Document, start: int, end: int) -> str:
    first, last = document.segmentation.sentences_around(start, end)
    return document.text[first:last]
