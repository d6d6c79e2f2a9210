"""A document as flat rows: one for each instance, entity or mention, or one of verdicts."""

from collections.abc import Container, Iterable
from itertools import repeat
from typing import NamedTuple

from negation_parsing.annotation import ROLES, TARGET
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.records import Record, free_name
from negation_parsing.documents.terms import Terms
from negation_parsing.documents.verdicts import FINDINGS
from negation_parsing.inference.findings import verdict_without_mentions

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


def entity_rows(document: Document, entities: Iterable[Entity]) -> list[Record]:
    """Each entity's own keys and flags, with the cues and the confidence of each flag raised."""
    rows = []
    for start, end, fields in entities:
        row = {"sentence": _sentences_around(document, start, end)}
        row["entity"] = document.text[start:end]
        for name, value in fields.items():
            if name not in ("cues", "confidence", "scores"):
                row[free_name(name, row, "entity_")] = value
        row |= {f"{flag}_score": score for flag, score in fields["scores"].items()}
        for flag, cues in fields["cues"].items():
            row[f"{flag}_cue"] = _joined(cue["text"] for cue in cues)
            row[f"{flag}_confidence"] = fields["confidence"].get(flag)
        rows.append(row)
    return rows


class Verdicts(NamedTuple):
    """A long list's concepts are `listed` only if they are mentioned. The rest have `other`."""

    listed: dict[str, str]
    other: str

    @classmethod
    def of(cls, document: Document) -> "Verdicts":
        listed = {concept: each["verdict"] for concept, each in document.fields[FINDINGS].items()}
        return cls(listed, verdict_without_mentions(document))

    def row(self, concepts: Iterable[str]) -> list[str]:
        return list(map(self.listed.get, concepts, repeat(self.other)))


def concept_columns(
    terms: Terms, mentioned: Container[str], ours: Container[str]
) -> dict[str, str]:
    """The concepts that get a column, each with its name, which is none of `ours`."""
    concepts = (each for each in terms.synonyms if each in mentioned or not terms.is_long)
    return {concept: free_name(concept, ours, "concept_") for concept in concepts}


def mention_rows(document: Document) -> list[Record]:
    mentions = [
        Entity(mention["start"], mention["end"], {"concept": concept} | mention)
        for concept, finding in document.fields[FINDINGS].items()
        for mention in finding["mentions"]
    ]
    return entity_rows(document, sorted(mentions, key=lambda mention: mention.start))


def _joined(texts: Iterable[str]) -> str:
    return _GAP.join(texts)


def _sentences_around(document: Document, start: int, end: int) -> str:
    first, last = document.segmentation.sentences_around(start, end)
    return document.text[first:last]
