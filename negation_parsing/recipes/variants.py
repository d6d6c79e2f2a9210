"""More sentences for a teacher to label, made by exchanging the targets of labelled ones.

Raw text has few clinical notes. A small model would learn the few that there are by heart.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from negation_parsing.annotation import Sentence
from negation_parsing.recipes.raw_text import RawSentence
from negation_parsing.spans import Span, to_spans

VARIANTS = "variants"

_EXCHANGED_SHARE = 0.7
_MOST_PHRASE_WORDS = 4

# A phenomenon, a cue's words, and whether the target stands before it.
Slot = tuple[str, str, bool]


def variants(sentences: Sequence[Sentence], copies: int) -> list[RawSentence]:
    """A target is exchanged for one of the same cue, so that the grammar mostly holds."""
    slots = [sorted(_slots(sentence)) for sentence in sentences]
    phrases: dict[Slot, list[str]] = defaultdict(list)
    for of_sentence in slots:
        for span, slot in of_sentence:
            phrases[slot].append(span.text)
    draw = random.Random(0)
    found = {}
    for sentence, of_sentence in zip(sentences, slots, strict=True):
        for _ in range(copies if of_sentence else 0):
            parts, position = [], 0
            for span, slot in of_sentence:
                if span.start >= position and draw.random() < _EXCHANGED_SHARE:
                    phrase = _in_case_of(span.text, draw.choice(phrases[slot]))
                    parts += [sentence.text[position : span.start], phrase]
                    position = span.end
            variant = RawSentence.of("".join(parts) + sentence.text[position:], VARIANTS)
            found[variant.key] = variant
    return list(found.values())


def _slots(sentence: Sentence) -> Iterator[tuple[Span, Slot]]:
    for name in sentence.annotated:
        for instance in to_spans(sentence, name):
            cue = instance.cue[0]
            for span in instance.target or ():
                is_stem = span.start == cue.end or span.end == cue.start
                if not is_stem and len(span.text.split()) <= _MOST_PHRASE_WORDS:
                    yield span, (name, cue.text.lower(), span.start < cue.start)


def _in_case_of(model: str, phrase: str) -> str:
    if model.isupper() and " " in model:
        return phrase.upper()
    return phrase.lower() if phrase.isupper() and " " in phrase else phrase
