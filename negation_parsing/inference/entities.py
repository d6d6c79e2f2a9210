"""The flags that each of a record's entities gains."""

from negation_parsing.annotation import FLAGS
from negation_parsing.documents import records
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record

# The flags that a user has changed since we wrote them.
CORRECTED = "corrected"
_BY_FLAG = ("cues", "confidence")
_ADDED_KEYS = (*FLAGS, *_BY_FLAG, "scores")


def add_flags(document: Document) -> None:
    """Write each entity's status into its object."""
    for start, end, fields in document.entities:
        status = document.status(start, end).to_json()
        if _is_earlier_answer(fields):
            _keep_from_earlier(fields, status)
        else:
            # An entity finder's confidence, or a gold flag, stays under another name.
            renamed = records.set_aside(fields, _ADDED_KEYS)
            fields.clear()
            fields.update(renamed)
        fields.update(status)


def _is_earlier_answer(entity: Record) -> bool:
    has_evidence = all(isinstance(entity.get(key), dict) for key in _BY_FLAG)
    return has_evidence and any(flag in entity for flag in FLAGS)


def _keep_from_earlier(earlier: Record, status: Record) -> None:
    """Put into `status` the flags that a user corrected, and those that this model lacks."""
    corrected = corrected_flags(earlier)
    for flag in FLAGS:
        if flag in corrected or status[flag] is None:
            value = earlier.get(flag)
            if value != status[flag]:
                for key in _BY_FLAG:
                    status[key].pop(flag, None)
                    if value and earlier[key].get(flag) is not None:
                        status[key][flag] = earlier[key][flag]
            if status[flag] is None and isinstance(scores := earlier.get("scores"), dict):
                status["scores"] |= {flag: scores[flag]} if scores.get(flag) is not None else {}
            status[flag] = value
    if corrected:
        status[CORRECTED] = corrected


def corrected_flags(entity: Record) -> list[str]:
    """A flag that we wrote is true just if it has evidence, so any other value is the user's."""
    noted = entity.get(CORRECTED)
    raised = {flag for key in _BY_FLAG for flag in FLAGS if (entity.get(key) or {}).get(flag)}
    return [
        flag
        for flag in FLAGS
        if (isinstance(noted, list) and flag in noted)
        or (entity.get(flag) is not None and entity[flag] != (flag in raised))
    ]


def stored_flag(entity: Record, flag: str) -> bool | None:
    value = entity.get(flag)
    return value if isinstance(value, bool) else None
