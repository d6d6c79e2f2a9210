"""A guessed cue with other findings and other words around it, so that it is what gets learned."""

import random
from collections.abc import Iterator, Sequence

from negation_parsing.annotation import FLAG_OF, Negation, Span
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import Record
from negation_parsing.training.learning.cue_guessing import Guess
from negation_parsing.training.recipes.labelled_text import LabelledText

_MOST_PHRASE_WORDS, _MOST_CONTEXT_WORDS = 3, 4


def variants(
    guesses: Sequence[Guess], documents: Sequence[Document], replay: Sequence[Document], count: int
) -> Iterator[Record]:
    """`count` records for each guess, each with one labelled entity under ``entities``."""
    draw = random.Random(0)
    phrases = [guess.entity.text for guess in guesses] + [
        span.text
        for document in replay
        for negation in document.negations
        for span in negation.target or ()
        if span.text.count(" ") < _MOST_PHRASE_WORDS and span.start > negation.cue[-1].end
    ]
    plain = [each.text.split() for each in replay if not any(each.annotation.values())] or [[]]
    for number, name, cue, entity in [*guesses] * count:
        first, second = sorted([cue, entity])
        source = documents[number].text
        between = source[first.end : second.start]
        # Brackets round the cue belong to the shorthand.
        opening = source[first.start - 1 : first.start].strip() if first is cue else ""
        closing = source[second.end : second.end + 1] if second is cue else ""
        before, after = (draw.choice(plain) for _ in range(2))
        lead = "".join(f"{word} " for word in before[: draw.randint(0, _MOST_CONTEXT_WORDS)])
        lead += opening if opening in "([" else ""
        rest = " ".join(after)
        end = closing if closing in ")]" else ""
        end += draw.choice(["", ".", f". {rest}", f", {rest.lower()}", f"\n{rest}"])
        phrase = draw.choice(phrases)
        left, right = (cue.text, phrase) if first is cue else (phrase, cue.text)
        text = lead + left + between + right + end
        spans = _span(len(lead), left), _span(len(lead + left + between), right)
        new_cue, new_entity = spans if first is cue else spans[::-1]
        record = LabelledText(text, {name: [Negation((new_cue,), target=(new_entity,))]}).to_json()
        label = {"start": new_entity.start, "end": new_entity.end, FLAG_OF[name]: True}
        yield record | {"entities": [label]}


def _span(start: int, text: str) -> Span:
    return Span(start, start + len(text), text)
