"""A reconstruction of the thesis's reannotated ConanDoyle-neg, which was not published."""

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
        for negation in sentence.negations
        for part in (_split(sentence, negation) if _is_correlative(negation) else [negation])
    ]
    return sentence.with_negations(sorted(negations, key=lambda negation: negation.cue[0].token))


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
    instances = []
    for cue, stop in zip(negation.cue, [*starts[1:], end], strict=True):
        ends_with_comma = stop != end and sentence.tokens[stop - 1] == ","
        conjunct = range(cue.token + 1, stop - ends_with_comma)
        elsewhere = set(range(starts[0], end)).difference(conjunct)
        scope, event, target = (
            tuple(piece for piece in part if piece.token not in elsewhere)
            for part in (negation.scope, negation.event, negation.target or ())
        )
        marked_target = None if negation.target is None else target
        instances.append(Negation((cue,), scope, event, negation.confidence, marked_target))
    return instances


def _constituent_end(parses: tuple[str, ...], start: int) -> int:
    """Past the largest constituent that begins at token `start`."""
    depth = 0
    for position in range(start, len(parses)):
        depth += parses[position].count("(") - parses[position].count(")")
        if depth <= 0:
            return position + 1
    return len(parses)
