"""What went wrong in a sentence, by the kinds of error in section 6.1 of Sineva's thesis.

Instances are paired and compared as in the extended suite's `full_negation_no_punct` row.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.scoring.extended import prepare
from negation_parsing.scoring.parts import (
    Instance,
    Items,
    pair_by_cue,
    positions,
    without_punctuation,
)

CUE_KINDS = ("word", "affix", "multiword")
ERROR_KINDS = (
    "missed_cue",
    "spurious_cue",
    "partial_cue",
    "missed_scope",
    "spurious_scope",
    "scope_short_left",
    "scope_short_right",
    "scope_long_left",
    "scope_long_right",
    "scope_gap",
    "scope_filled_gap",
    "scope_wrong_piece",
    "missed_event",
    "spurious_event",
    "wrong_event",
)


@dataclass(frozen=True)
class Error:
    """An error of one of `ERROR_KINDS`. `cue_kind` is that of gold's cue, or of a spurious one."""

    kind: str
    cue_kind: str
    gold: Negation | None
    system: Negation | None


def cue_kind(sentence: Sentence, negation: Negation) -> str:
    """Classify the instance's cue as one of `CUE_KINDS`."""
    if len({piece.token for piece in negation.cue}) > 1:
        return "multiword"
    affix = any(piece.text != sentence.tokens[piece.token] for piece in negation.cue)
    return "affix" if affix else "word"


def sentence_errors(gold: Sentence, system: Sentence, phenomenon: str = NEGATION) -> list[Error]:
    """The errors of each gold instance in turn, then the spurious cues. A pair can have several."""
    expected, predicted = gold.instances(phenomenon), system.instances(phenomenon)
    gold_parts, system_parts = list(map(prepare, expected)), list(map(prepare, predicted))
    partners = dict(pair_by_cue(gold_parts, system_parts))
    errors = []
    for index, negation in enumerate(expected):
        cue = cue_kind(gold, negation)
        if (partner := partners.get(index)) is None:
            errors.append(Error("missed_cue", cue, negation, None))
        else:
            kinds = _pair_errors(gold_parts[index], system_parts[partner])
            errors += [Error(kind, cue, negation, predicted[partner]) for kind in kinds]
    paired = set(partners.values())
    return errors + [
        Error("spurious_cue", cue_kind(system, negation), None, negation)
        for index, negation in enumerate(predicted)
        if index not in paired
    ]


def correct_instances(
    gold: Sentence, system: Sentence, phenomenon: str = NEGATION
) -> list[Negation]:
    """The gold instances for which `sentence_errors` has nothing."""
    instances = gold.instances(phenomenon)
    expected = list(map(prepare, instances))
    predicted = list(map(prepare, system.instances(phenomenon)))
    return [
        instances[index]
        for index, partner in pair_by_cue(expected, predicted)
        if not any(_pair_errors(expected[index], predicted[partner]))
    ]


def _pair_errors(gold: Instance, system: Instance) -> Iterator[str]:
    if gold.cue != system.cue:
        yield "partial_cue"
    yield from _scope_errors(without_punctuation(gold.scope), without_punctuation(system.scope))
    expected, predicted = without_punctuation(gold.event), without_punctuation(system.event)
    if expected and expected != predicted:
        yield "wrong_event" if predicted else "missed_event"
    elif predicted and not expected:
        yield "spurious_event"


def _scope_errors(gold: Items, system: Items) -> list[str]:
    if gold == system:
        return []
    if not gold or not system:
        return ["missed_scope" if gold else "spurious_scope"]
    expected, predicted = positions(gold), positions(system)
    start, end = max(min(expected), min(predicted)), min(max(expected), max(predicted))
    applies = {
        "scope_short_left": min(predicted) > min(expected),
        "scope_short_right": max(predicted) < max(expected),
        "scope_long_left": min(predicted) < min(expected),
        "scope_long_right": max(predicted) > max(expected),
        "scope_gap": any(start <= token <= end for token in expected - predicted),
        "scope_filled_gap": any(start <= token <= end for token in predicted - expected),
        "scope_wrong_piece": bool(positions(gold ^ system) & expected & predicted),
    }
    return [kind for kind, present in applies.items() if present]
