"""Which of an entity's flags a person has vouched for, and which a model has only predicted."""

from collections.abc import Iterable, Mapping
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.errors import InputError

# The flags that a user has changed since we wrote them.
CORRECTED = "corrected"
# Those that a reviewer has confirmed or changed, and what the model says of any such flag.
REVIEWED, PREDICTED = "reviewed", "predicted"
EVIDENCE_KEYS = ("cues", "confidence")

# With the names of medspaCy's attributes and negspacy's.
_FLAG_OF_KEY = {
    **{flag: flag for flag in FLAGS},
    **{f"is_{flag}": flag for flag in FLAGS},
    "is_family": "other_person",
    "negex": "negated",
}
_TRUTH = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0"), False)


def flags_of(entity: Mapping[str, Any]) -> dict[str, bool]:
    """The flags that it gives, in any tool's spelling. A null or a blank is unknown."""
    flags: dict[str, bool] = {}
    # Our own names come last, and so count.
    for key in sorted(entity, key=FLAGS.__contains__):
        flag, value = _FLAG_OF_KEY.get(key.strip().lower()), entity[key]
        if flag and value is not None and value != "":
            spelt = str(value).strip().lower().removesuffix(".0")
            if spelt not in _TRUTH:
                raise InputError(f'an entity\'s "{flag}" must be true, false or null')
            flags[flag] = _TRUTH[spelt]
    return {flag: flags[flag] for flag in FLAGS if flag in flags}


def check_flags(entities: Iterable[Mapping[str, Any]]) -> None:
    """Raise now, while their place is known, what reading their flags would raise later."""
    for entity in entities:
        predictions_of(entity)


def has_flag_keys(entity: Mapping[str, Any]) -> bool:
    return not _FLAG_OF_KEY.keys().isdisjoint(entity)


def lists_reviewed(entity: Mapping[str, Any]) -> bool:
    return isinstance(entity.get(REVIEWED), list)


def labels_of(entity: Mapping[str, Any], in_review: bool = False) -> dict[str, bool]:
    """If it lists what was reviewed, only those flags, and otherwise all that it gives.

    In a file that is `in_review`, an answer of ours without that list has had no review.
    """
    flags = flags_of(entity)
    if not lists_reviewed(entity) and not (in_review and is_our_answer(entity)):
        return flags
    return {flag: flags[flag] for flag in checked_flags(entity) if flag in flags}


def predictions_of(entity: Mapping[str, Any]) -> dict[str, bool]:
    """Its flags as a system gave them, before any correction."""
    flags = flags_of(entity)
    if is_our_answer(entity):
        flags |= {flag: flag in _with_evidence(entity) for flag in corrected_flags(entity)}
    return flags | flags_of(_predicted(entity))


def is_our_answer(entity: Mapping[str, Any]) -> bool:
    has_evidence = all(isinstance(entity.get(key), dict) for key in EVIDENCE_KEYS)
    return has_evidence and any(flag in entity for flag in FLAGS)


def checked_flags(entity: Mapping[str, Any]) -> list[str]:
    """Those that a user has reviewed or corrected."""
    reviewed = entity.get(REVIEWED)
    checked = [*corrected_flags(entity), *(reviewed if isinstance(reviewed, list) else ())]
    return [flag for flag in FLAGS if flag in checked]


def corrected_flags(entity: Mapping[str, Any]) -> list[str]:
    """A flag that we wrote is true just if it has evidence, so any other value is the user's."""
    if not is_our_answer(entity):
        # The review page saves all of another tool's flags as predicted.
        given, predicted = entity if lists_reviewed(entity) else {}, _predicted(entity)
        return [flag for flag in FLAGS if given.get(flag) not in (None, predicted.get(flag))]
    noted, raised = entity.get(CORRECTED), _with_evidence(entity)
    return [
        flag
        for flag in FLAGS
        if (isinstance(noted, list) and flag in noted)
        or (entity.get(flag) is not None and entity[flag] != (flag in raised))
    ]


def _predicted(entity: Mapping[str, Any]) -> Mapping[str, Any]:
    return entity[PREDICTED] if isinstance(entity.get(PREDICTED), dict) else {}


def _with_evidence(entity: Mapping[str, Any]) -> set[str]:
    return {flag for key in EVIDENCE_KEYS for flag in FLAGS if entity[key].get(flag)}
