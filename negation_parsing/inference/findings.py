"""The verdicts that a record gains for a list of terms."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.records import Record, set_aside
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


def with_findings(document: Document, terms: Terms) -> Document:
    """The document with its `findings`. A flag that was reviewed in earlier ones stays."""
    earlier = {
        (concept, mention.get("start"), mention.get("end")): mention
        for concept, finding in stored_findings(document.fields).items()
        for mention in finding["mentions"]
    }
    mentions: dict[str, list[Record]] = {} if terms.is_long else {c: [] for c in terms.synonyms}
    entities = []
    for start, end, concept in terms.matches(document.text, document.language):
        place = {"start": start, "end": end, "text": document.text[start:end], "verdict": None}
        entities.append(Entity(start, end, earlier.get((concept, start, end), {}) | place))
        mentions.setdefault(concept, []).append(entities[-1].fields)
    add_flags(document, entities)
    for entity in entities:
        entity.fields["verdict"] = mention_verdict(entity.fields)
    findings = {
        concept: {
            "verdict": document_verdict(each["verdict"] for each in listed)
            if listed
            else verdict_without_mentions(document),
            "mentions": listed,
        }
        for concept, listed in mentions.items()
    }
    return replace(document, fields=making_room(document.fields) | {FINDINGS: findings})


def verdict_without_mentions(document: Document) -> str:
    return UNREAD if document.unread_because else UNMENTIONED


def making_room(record: Mapping[str, Any]) -> Record:
    """The record without `findings`. A user's own, as a radiology table has, are renamed."""
    if record.get(FINDINGS) is None or are_findings(record[FINDINGS]):
        return {key: value for key, value in record.items() if key != FINDINGS}
    return set_aside(record, [FINDINGS])
