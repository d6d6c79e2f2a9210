"""More labelled sentences, made by exchanging the targets of those that there are.

Raw text has few clinical notes. A small model would learn the few that there are by heart.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from negation_parsing.annotation import Span
from negation_parsing.training.recipes.labelled_text import Annotation, LabelledText

_EXCHANGED_SHARE = 0.7
_MOST_PHRASE_WORDS = 4


class _Claim(NamedTuple):
    """A cue that has a phrase in its target."""

    phenomenon: str
    cue: str
    follows_phrase: bool


# Phrases that the same cues claim can stand in for each other, and the labels still hold.
Slot = frozenset[_Claim]


def augmented(texts: Sequence[LabelledText], copies: int) -> list[LabelledText]:
    """Up to `copies` of each text, all distinct and new."""
    slots = [dict(sorted(_slots(labelled.annotation))) for labelled in texts]
    phrases: dict[Slot, list[str]] = defaultdict(list)
    for span, slot in chain.from_iterable(map(dict.items, slots)):
        phrases[slot].append(span.text)
    draw = random.Random(0)
    known = {labelled.text for labelled in texts}
    variants = []
    for labelled, own_slots in zip(texts, slots, strict=True):
        for _ in range(copies):
            exchanges = {
                span: _in_case_of(span.text, draw.choice(phrases[slot]))
                for span, slot in own_slots.items()
                if draw.random() < _EXCHANGED_SHARE
            }
            variant = _exchanged(labelled, exchanges)
            if variant.text not in known:
                known.add(variant.text)
                variants.append(variant)
    return variants


def _slots(instances: Annotation) -> Iterator[tuple[Span, Slot]]:
    """The short targets that touch no cue, and that no other span ends within."""
    named = [(name, instance) for name in instances for instance in instances[name]]
    cues = [span for _, instance in named for span in instance.cue]
    targets = {span for _, instance in named for span in instance.target or ()}
    others = [span for _, instance in named for span in (*instance.scope, *instance.event)]
    edges = {edge for span in (*targets, *others) for edge in (span.start, span.end)}
    for phrase in targets:
        touches_cue = any(cue.start <= phrase.end and phrase.start <= cue.end for cue in cues)
        is_divided = any(phrase.start < edge < phrase.end for edge in edges)
        if touches_cue or is_divided or len(phrase.text.split()) > _MOST_PHRASE_WORDS:
            continue
        claims = (
            _Claim(name, instance.cue[0].text.lower(), phrase.start < instance.cue[0].start)
            for name, instance in named
            if any(span.start <= phrase.start < span.end for span in instance.target or ())
        )
        yield phrase, frozenset(claims)


def _exchanged(labelled: LabelledText, exchanges: Mapping[Span, str]) -> LabelledText:
    """`exchanges` holds the new phrase for each span, in the order of the text."""
    text = labelled.text
    for span, phrase in reversed(list(exchanges.items())):
        text = text[: span.start] + phrase + text[span.end :]

    def shifted(offset: int) -> int:
        before = (span for span in exchanges if span.end <= offset)
        return offset + sum(len(exchanges[span]) - len(span.text) for span in before)

    return labelled.moved(text, shifted)


def _in_case_of(model: str, phrase: str) -> str:
    if model.isupper() and " " in model:
        return phrase.upper()
    return phrase.lower() if phrase.isupper() and " " in phrase else phrase
