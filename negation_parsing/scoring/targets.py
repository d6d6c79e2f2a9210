"""The extended suite's table for targets, which it has only if gold marks some."""

from collections.abc import Iterable, Sequence

from negation_parsing.annotation import Negation, Sentence
from negation_parsing.scoring.extended import scored_rows, trimmed
from negation_parsing.scoring.figures import Counts, Figures
from negation_parsing.scoring.parts import Items, items, pair_up, without_punctuation


def are_marked(sentences: Iterable[Sentence], phenomenon: str) -> bool:
    return any(
        instance.target is not None
        for sentence in sentences
        for instance in sentence.instances(phenomenon)
    )


def count(gold: Sequence[Negation], system: Sequence[Negation]) -> Counts:
    """The right, gold and system tokens, and then the same for whole targets.

    A gold instance whose target nobody marked is left out, and so is its partner.
    """
    pairs = pair_up(*([items(instance.cue) for instance in side] for side in (gold, system)))
    expected, predicted = list(map(_target, gold)), list(map(_target, system))
    for index, partner in pairs:
        if gold[index].target is None:
            predicted[partner] = frozenset()
    paired = [(expected[index], predicted[partner]) for index, partner in pairs if expected[index]]
    return (
        sum(len(right & given) for right, given in paired),
        sum(map(len, expected)),
        sum(map(len, predicted)),
        sum(right == given for right, given in paired),
        sum(map(bool, expected)),
        sum(map(bool, predicted)),
    )


def _target(instance: Negation) -> Items:
    return without_punctuation(trimmed(instance.target or ()))


def figures(counts: Sequence[int]) -> Figures:
    return {"targets": scored_rows(("tokens", "exact"), counts)}
