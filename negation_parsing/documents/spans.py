"""Between pieces of tokens and spans of the text."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

from negation_parsing.annotation import NOT_IN_WORD, Negation, Part, Piece, Sentence, Span
from negation_parsing.errors import InputError
from negation_parsing.text.affixes import Affixes


def quote_fault(covered: str, quote: str) -> str:
    """The fault of offsets that cover other words than their quotation, or an empty string.

    Kinds of white space and the encoding of accents do not count.
    """
    if covered == quote:
        return ""
    first, second = (unicodedata.normalize("NFC", " ".join(t.split())) for t in (covered, quote))
    return "" if first == second else "covers other words than it quotes"


def to_spans(sentence: Sentence, phenomenon: str) -> list[Negation[Span]]:
    """The sentence's instances as spans of `sentence.text`.

    A piece that is not in its word has no offsets, and becomes the word, or an affixal cue's stem.
    """
    instances = sentence.instances(phenomenon)
    if not instances:
        return []
    text, offsets = sentence.text, sentence.offsets

    def spans(part: Part, cue: Part = ()) -> tuple[Span, ...]:
        ranges = ranges_of(part, sentence.tokens, offsets, cue)
        return tuple(Span(start, end, text[start:end]) for start, end in ranges if start < end)

    return [
        Negation(
            spans(instance.cue),
            spans(instance.scope, instance.cue),
            spans(instance.event, instance.cue),
            instance.confidence,
            None if instance.target is None else spans(instance.target, instance.cue),
        )
        for instance in instances
    ]


def ranges_of(
    part: Part, tokens: Sequence[str], offsets: Sequence[int], cue: Part = ()
) -> list[tuple[int, int]]:
    """The start and end of each unbroken run of `part`, given the `offsets` of the tokens."""
    ranges: list[tuple[int, int]] = []
    continues_at = None
    for piece in part:
        word, offset = tokens[piece.token], offsets[piece.token]
        if piece.start == NOT_IN_WORD:
            piece = _stem_or_word(piece.token, word, cue)
        continues = piece.token == continues_at and piece.start == 0
        start = ranges.pop()[0] if continues else offset + piece.start
        ranges.append((start, offset + piece.end))
        continues_at = piece.token + 1 if piece.end == len(word) else None
    return ranges


def spans_by_phenomenon(
    sentences: Sequence[Sentence], phenomena: Iterable[str]
) -> dict[str, tuple[Negation[Span], ...]]:
    """The instances of one text's sentences: the inverse of `attach_spans`."""
    return {
        name: tuple(instance for sentence in sentences for instance in to_spans(sentence, name))
        for name in phenomena
    }


def _stem_or_word(token: int, word: str, cue: Part) -> Piece:
    stems = (Affixes().stem(word, affix) for affix in cue if affix.token == token)
    return next(filter(None, stems), Piece(token, word))


def attach_spans(
    sentences: Sequence[Sentence], instances: Mapping[str, Sequence[Negation[Span]]]
) -> list[Sentence]:
    """Label the sentences of one text. Those that one instance reaches across become one."""
    sentences = _join_straddled(sentences, chain.from_iterable(instances.values()))
    annotations: list[dict[str, list[Negation]]] = [
        {name: [] for name in instances} for _ in sentences
    ]
    ends = _ends(sentences)
    for phenomenon in instances:
        for instance in instances[phenomenon]:
            index = min(bisect_right(ends, _extent(instance)[0]), len(sentences) - 1)
            sentence = sentences[index]
            cue, scope, event = (
                _pieces(sentence, part) for part in (instance.cue, instance.scope, instance.event)
            )
            if not cue:
                raise InputError(f"a {phenomenon}'s cue covers no token")
            target = None if instance.target is None else _pieces(sentence, instance.target)
            placed = Negation(cue, scope, event, instance.confidence, target)
            annotations[index][phenomenon].append(placed)
    return list(map(Sentence.with_annotation, sentences, annotations))


def _ends(sentences: Sequence[Sentence]) -> list[int]:
    return [sentence.offsets[-1] + len(sentence.tokens[-1]) for sentence in sentences]


def _extent(instance: Negation[Span]) -> tuple[int, int]:
    spans = (*instance.cue, *instance.scope, *instance.event, *(instance.target or ()))
    return min(span.start for span in spans), max(span.end for span in spans)


def _join_straddled(
    sentences: Sequence[Sentence], instances: Iterable[Negation[Span]]
) -> list[Sentence]:
    starts, ends = [sentence.offsets[0] for sentence in sentences], _ends(sentences)
    # For each sentence, the index after the last one that its instances reach.
    reach = [0] * (len(sentences) + 1)
    for start, end in map(_extent, instances):
        first = bisect_right(ends, start)
        reach[first] = max(reach[first], bisect_left(starts, end))
    runs: list[list[Sentence]] = []
    run_end = 0
    for index, sentence in enumerate(sentences):
        if index >= run_end:
            runs.append([])
        runs[-1].append(sentence)
        run_end = max(run_end, reach[index])
    return list(map(join_sentences, runs))


def join_sentences(run: Sequence[Sentence]) -> Sentence:
    """Neighbouring sentences of one text as one, with their instances."""
    if len(run) == 1:
        return run[0]
    columns: dict[str, Any] = {}
    for name in "tokens", "starts", "lemmas", "tags", "parses":
        parts = [getattr(sentence, name) for sentence in run]
        columns[name] = tuple(chain.from_iterable(parts)) if all(parts) else ()
    shifts = list(accumulate((len(sentence.tokens) for sentence in run[:-1]), initial=0))
    annotation = {
        name: tuple(
            _shifted(instance, shift)
            for sentence, shift in zip(run, shifts, strict=True)
            for instance in sentence.instances(name)
        )
        for name in run[0].annotation
    }
    return replace(run[0], annotation=annotation, **columns)


def _shifted(instance: Negation[Piece], shift: int) -> Negation[Piece]:
    def moved(part: Part) -> Part:
        return tuple(piece._replace(token=piece.token + shift) for piece in part)

    target = None if instance.target is None else moved(instance.target)
    cue, scope, event = map(moved, (instance.cue, instance.scope, instance.event))
    return Negation(cue, scope, event, instance.confidence, target)


def _pieces(sentence: Sentence, spans: Iterable[Span]) -> Part:
    offsets = sentence.offsets
    ranges: list[list[int]] = []
    for start, end, _ in sorted(spans):
        if ranges and start <= ranges[-1][1]:
            ranges[-1][1] = max(ranges[-1][1], end)
        else:
            ranges.append([start, end])
    pieces = []
    for start, end in ranges:
        for token in range(max(bisect_right(offsets, start) - 1, 0), bisect_left(offsets, end)):
            inside = max(start - offsets[token], 0)
            if text := sentence.tokens[token][inside : end - offsets[token]]:
                pieces.append(Piece(token, text, inside))
    return tuple(pieces)
