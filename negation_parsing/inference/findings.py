"""The verdicts that a record gains for a list of terms."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.records import Record, set_aside
from negation_parsing.documents.term_matcher import Match
from negation_parsing.documents.terms import Terms
from negation_parsing.documents.verdicts import (
    FINDINGS,
    UNMENTIONED,
    UNREAD,
    are_findings,
    document_verdict,
    mention_verdict,
    stored_findings,
)
from negation_parsing.inference.entities import add_flags


def with_findings(document: Document, terms: Terms | None) -> Document:
    """The document with its `findings`. A flag that was reviewed in earlier ones stays.

    Without terms, any earlier mentions get this model's flags, so that no verdict is stale.
    """
    stored = stored_findings(document.fields)
    earlier = [
        (Match(mention["start"], mention["end"], concept), mention)
        for concept, finding in stored.items()
        for mention in finding["mentions"]
    ]
    if terms:
        concepts: Iterable[str] = () if terms.is_long else terms.synonyms
        matches = terms.matches(document.text, document.language)
    elif stored:
        concepts, matches = stored, [match for match, _ in earlier]
    else:
        return document
    by_span = {match[:2]: mention for match, mention in earlier}
    mentions: dict[str, list[Record]] = {concept: [] for concept in concepts}
    entities = []
    for start, end, concept in matches:
        place = {"start": start, "end": end, "text": document.text[start:end], "verdict": None}
        fields = by_span.get((start, end), {}) | place
        entities.append(Entity(start, end, fields))
        mentions.setdefault(concept, []).append(fields)
    add_flags(document, entities)
    for entity in entities:
        entity.fields["verdict"] = mention_verdict(entity.fields)
    findings = {
        concept: {"verdict": _verdict(document, listed), "mentions": listed}
        for concept, listed in mentions.items()
    }
    record = making_room(document.fields) if terms else dict(document.fields)
    return replace(document, fields=record | {FINDINGS: findings})


def _verdict(document: Document, mentions: list[Record]) -> str:
    if not mentions:
        return verdict_without_mentions(document)
    return document_verdict(mention["verdict"] for mention in mentions)


def verdict_without_mentions(document: Document) -> str:
    return UNREAD if document.unread_because else UNMENTIONED


def making_room(record: Mapping[str, Any]) -> Record:
    """The record without `findings`. A user's own, as a radiology table has, are renamed."""
    if record.get(FINDINGS) is None or are_findings(record[FINDINGS]):
        return {key: value for key, value in record.items() if key != FINDINGS}
    return set_aside(record, [FINDINGS])
