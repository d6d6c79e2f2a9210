"""The flags that each of a record's entities gains."""

from collections.abc import Iterable

from negation_parsing.annotation import FLAGS
from negation_parsing.documents import labels, records
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.records import Record

_ADDED_KEYS = (*FLAGS, *labels.EVIDENCE_KEYS, "scores")


def add_flags(document: Document, entities: Iterable[Entity]) -> None:
    """Write each entity's status into its object. What a user has checked stays."""
    for start, end, fields in entities:
        status = document.status(start, end).to_json()
        checked = {flag: fields.get(flag) for flag in labels.checked_flags(fields)}
        if checked:
            status[labels.PREDICTED] = {flag: status[flag] for flag in checked}
        if labels.is_our_answer(fields):
            _keep_from_earlier(fields, status, keeps_unknown=not document.unread_because)
        else:
            # An entity finder's confidence, or a gold flag, stays under another name.
            others = {key: value for key, value in fields.items() if key not in checked}
            fields.clear()
            fields.update(records.set_aside(others, _ADDED_KEYS))
        for flag, value in checked.items():
            if value != status[flag] and not value:
                for key in labels.EVIDENCE_KEYS:
                    status[key].pop(flag, None)
        fields.update(status | checked)


def _keep_from_earlier(earlier: Record, status: Record, keeps_unknown: bool) -> None:
    """Put into `status` the flags that this model lacks, and the list of those corrected."""
    scores = earlier.get("scores") if isinstance(earlier.get("scores"), dict) else {}
    for flag in FLAGS:
        if status[flag] is None and keeps_unknown:
            status[flag] = earlier.get(flag)
            for key in labels.EVIDENCE_KEYS:
                if status[flag] and earlier[key].get(flag) is not None:
                    status[key][flag] = earlier[key][flag]
            if scores and scores.get(flag) is not None:
                status["scores"][flag] = scores[flag]
    if corrected := labels.corrected_flags(earlier):
        status[labels.CORRECTED] = corrected
