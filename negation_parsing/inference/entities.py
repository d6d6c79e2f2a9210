"""The flags that each of a record's entities gains."""

from collections.abc import Iterable

from negation_parsing.annotation import FLAGS
from negation_parsing.documents import records
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.labels import (
    CORRECTED,
    EVIDENCE_KEYS,
    PREDICTED,
    checked_flags,
    corrected_flags,
    is_our_answer,
)
from negation_parsing.documents.records import Record

_ADDED_KEYS = (*FLAGS, *EVIDENCE_KEYS, "scores")


def add_flags(document: Document, entities: Iterable[Entity]) -> None:
    """Write each entity's status into its object."""
    for start, end, fields in entities:
        status = document.status(start, end).to_json()
        if is_our_answer(fields):
            _keep_from_earlier(fields, status)
        else:
            # An entity finder's confidence, or a gold flag, stays under another name.
            renamed = records.set_aside(fields, _ADDED_KEYS)
            fields.clear()
            fields.update(renamed)
        fields.update(status)


def _keep_from_earlier(earlier: Record, status: Record) -> None:
    """Put into `status` the flags that a user checked, and those that this model lacks."""
    corrected, checked = corrected_flags(earlier), checked_flags(earlier)
    if checked:
        status[PREDICTED] = {flag: status[flag] for flag in checked}
    for flag in FLAGS:
        if flag in checked or status[flag] is None:
            value = earlier.get(flag)
            if value != status[flag]:
                for key in EVIDENCE_KEYS:
                    status[key].pop(flag, None)
                    if value and earlier[key].get(flag) is not None:
                        status[key][flag] = earlier[key][flag]
            if status[flag] is None and isinstance(scores := earlier.get("scores"), dict):
                status["scores"] |= {flag: scores[flag]} if scores.get(flag) is not None else {}
            status[flag] = value
    if corrected:
        status[CORRECTED] = corrected
