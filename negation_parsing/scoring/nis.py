"""Negation-instance based scores, after the scorer of Sineva et al. (CoNLL 2021)."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from operator import add
from typing import NamedTuple

from negation_parsing.annotation import Negation
from negation_parsing.scoring.figures import Figures, Tally, ratio, scores
from negation_parsing.scoring.parts import Items, Pair, items, without_punctuation

DECIMALS = 1

Matcher = Callable[[Sequence[Items], Sequence[Items]], list[Pair]]


class Sums(NamedTuple):
    """Instances, scope items, and the sums of the matches' own precisions and recalls."""

    gold: float = 0
    system: float = 0
    matches: float = 0
    gold_items: float = 0
    system_items: float = 0
    shared_items: float = 0
    precisions: float = 0
    recalls: float = 0


def match(gold: Sequence[Items], system: Sequence[Items]) -> list[Pair]:
    """Pair each system cue in turn with the first free gold cue that equals it."""
    free = indices_by_cue(gold)
    return [(free[cue].popleft(), index) for index, cue in enumerate(system) if free[cue]]


def indices_by_cue(cues: Sequence[Items]) -> dict[Items, deque[int]]:
    indices: dict[Items, deque[int]] = defaultdict(deque)
    for index, cue in enumerate(cues):
        indices[cue].append(index)
    return indices


def tally(
    sentences: Iterable[tuple[Sequence[Negation], Sequence[Negation]]], match: Matcher = match
) -> Tally:
    counts = []
    nothing = total = Sums()
    for gold, system in sentences:
        sums = nothing
        if gold or system:
            # Adding match by match keeps the order of the floating-point sums, and so their ties.
            for term in _terms(gold, system, match):
                sums, total = _add(sums, term), _add(total, term)
        counts.append(sums)
    return Tally(counts, total, _notes(total))


def _terms(gold: Sequence[Negation], system: Sequence[Negation], match: Matcher) -> list[Sums]:
    both = (
        [instance for instance in gold if instance.cue],
        [instance for instance in system if instance.cue],
    )
    expected, predicted = (
        [without_punctuation(items(instance.scope)) for instance in side] for side in both
    )
    terms = [
        Sums(
            gold=len(expected),
            system=len(predicted),
            gold_items=sum(map(len, expected)),
            system_items=sum(map(len, predicted)),
        )
    ]
    for g, s in match(*([items(instance.cue) for instance in side] for side in both)):
        shared = len(expected[g] & predicted[s])
        precision = shared / len(predicted[s]) if predicted[s] else 1
        recall = shared / len(expected[g]) if expected[g] else 1
        terms.append(Sums(matches=1, shared_items=shared, precisions=precision, recalls=recall))
    return terms


def _add(first: Sums, second: Sums) -> Sums:
    return Sums._make(map(add, first, second))


def _notes(total: Sums) -> list[str]:
    sides = ("gold", total.gold, total.gold_items), ("the system", total.system, total.system_items)
    return [
        f"{side} has no {'scope tokens' if instances else 'instances'}; a score that divides by "
        "their number is 0 here, where the published NIS scorer aborts"
        for side, instances, scope_items in sides
        if not scope_items
    ]


def figures(counts: Sequence[float]) -> Figures:
    sums = Sums(*counts)
    cue = scores(ratio(sums.matches, sums.system), ratio(sums.matches, sums.gold))
    normalized = scores(ratio(sums.precisions, sums.system), ratio(sums.recalls, sums.gold))
    token = scores(
        ratio(sums.shared_items, sums.system_items), ratio(sums.shared_items, sums.gold_items)
    )
    return {"normalized": {"cue": cue, "scope": normalized}, "token": {"cue": cue, "scope": token}}
