"""A reconstruction of the thesis's reannotated ConanDoyle-neg, which was not published."""

from dataclasses import replace
from itertools import pairwise

from negation_parsing.annotation import Negation, Sentence

_CORRELATIVES = {"neither", "nor", "no", "not"}


def reannotate(sentence: Sentence) -> Sentence:
    """Makes each word of a cue like *neither … nor* a cue of its own.

    It needs the *SEM parse column, so other corpora stay as they are.
    """
    if not sentence.parses or not any(map(_is_correlative, sentence.negations)):
        return sentence
    negations = [
        part
        for one in sentence.negations
        for part in (_split(sentence, one) if _is_correlative(one) else [one])
    ]
    return replace(sentence, negations=tuple(sorted(negations, key=lambda one: one.cue[0].token)))


def _is_correlative(negation: Negation) -> bool:
    cue = negation.cue
    return (
        len(cue) > 1
        and all(piece.text.lower() in _CORRELATIVES for piece in cue)
        and all(after.token - before.token > 1 for before, after in pairwise(cue))
    )


def _split(sentence: Sentence, negation: Negation) -> list[Negation]:
    """Each cue word takes its own conjunct, and the scope that lies in no conjunct."""
    starts = [piece.token for piece in negation.cue]
    end = _constituent_end(sentence.parses, starts[-1] + 1)
    parts = []
    for cue, stop in zip(negation.cue, [*starts[1:], end], strict=True):
        own_stop = stop - (stop != end and sentence.tokens[stop - 1] == ",")
        scope, event = (
            tuple(
                p for p in part if cue.token < p.token < own_stop or not starts[0] <= p.token < end
            )
            for part in (negation.scope, negation.event)
        )
        parts.append(Negation((cue,), scope, event))
    return parts


def _constituent_end(parses: tuple[str, ...], start: int) -> int:
    """Past the largest constituent that begins at token `start`."""
    depth = 0
    for position in range(start, len(parses)):
        depth += parses[position].count("(") - parses[position].count(")")
        if depth <= 0:
            return position + 1
    return len(parses)
