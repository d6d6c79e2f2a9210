"""Time one Python call on an extreme input, and print the seconds. Building it is not timed.

Usage: python -m benchmarks.speed.extreme_calls is_negated|official SIZE
"""

import sys
import time
from collections.abc import Callable

from negation_parsing import Document, Negation, Piece, Sentence, Span
from negation_parsing.errors import InputError
from negation_parsing.scoring import score
from negation_parsing.text import segment


def _is_negated(negations: int) -> Callable[[], object]:
    sentence = "No fever. "
    text = sentence * negations
    starts = range(0, len(text), len(sentence))
    cues = [Span(start, start + 2, "No") for start in starts]
    entities = [Span(start + 3, start + 8, "fever") for start in starts]
    instances = tuple(
        Negation((cue,), (entity,), target=(entity,))
        for cue, entity in zip(cues, entities, strict=True)
    )
    document = Document(text, segment(text), {"negation": instances}, marks_targets=True)
    return lambda: [document.is_negated(entity.start, entity.end) for entity in entities]


def _official(cues: int) -> Callable[[], object]:
    negations = tuple(
        Negation((Piece(token, "no"),), (Piece(token + 1, "fever"),))
        for token in range(0, 2 * cues, 2)
    )
    corpus = [Sentence(("no", "fever") * cues, negations, tags=("DT", "NN") * cues)]
    return lambda: score(corpus, corpus, suite="official")


def main(name: str, size: str) -> None:
    call = {"is_negated": _is_negated, "official": _official}[name](int(size))
    start = time.perf_counter()
    try:
        call()
    except InputError as error:
        sys.exit(f"error: {error}")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
