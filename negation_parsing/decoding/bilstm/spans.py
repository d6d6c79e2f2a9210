"""Between the positions of the BiLSTM's words and spans of the text."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from negation_parsing.annotation import Negation, Piece, Span
from negation_parsing.decoding.bilstm.cues import Cue, sentence_around
from negation_parsing.decoding.bilstm.words import Words
from negation_parsing.errors import InputError
from negation_parsing.text.affixes import Affixes


def positions_of(words: Words, spans: Iterable[Span]) -> list[int]:
    """The words that the spans overlap."""
    return [
        position
        for start, end, _ in spans
        for position in range(
            words.ends.searchsorted(start, "right"), words.starts.searchsorted(end)
        )
    ]


def as_cue(words: Words, spans: Sequence[Span], affixes: Affixes) -> Cue:
    """A labelled instance's cue."""
    cue = Cue(positions_of(words, spans), None, given=spans)
    if not cue.positions:
        raise InputError("a cue covers no word")
    word = words.strings[cue.positions[0]]
    if len(cue.positions) == 1 and len(spans[0].text) < len(word):
        affix = Piece(0, spans[0].text, spans[0].start - int(words.starts[cue.positions[0]]))
        if stem := affixes.stem(word, affix):
            cue.affix = affix, stem
    return cue


class Speller:
    """Turns decoded cues into instances."""

    def __init__(self, text: str, words: Words) -> None:
        self._text, self._words = text, words

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        return self._words.starts.tolist(), self._words.ends.tolist()

    def instances(self, cues: Iterable[Cue]) -> tuple[Negation[Span], ...]:
        in_order = sorted(cues, key=lambda cue: cue.positions[0])
        return tuple(self._instance(cue) for cue in in_order if not cue.barred)

    def _instance(self, cue: Cue) -> Negation[Span]:
        """Without a scope of its own, a cue has its target for one."""
        affix, stem = cue.affix or (None, None)
        first = cue.positions[0]
        scope = target = self._spans(cue.target, first, stem)
        if cue.scope is not None:
            sentence = sentence_around(self._words, first)
            in_scope = [at for at in cue.scope if stem or at not in cue.positions]
            if beyond := [at for at in cue.target if at not in sentence]:
                in_scope = sorted(in_scope + beyond)
            scope = self._spans(in_scope, first, stem)
        spans = tuple(cue.given) or self._spans(cue.positions, first, affix)
        return Negation(spans, scope, self._spans(cue.event, first, stem), cue.confidence, target)

    def _spans(self, positions: Sequence[int], cut: int, piece: Piece | None) -> tuple[Span, ...]:
        """Neighbouring words make one span. Of the word at `cut`, only `piece` counts, if given."""
        if not positions:
            return ()
        starts, ends = self._offsets
        ranges: list[list[int]] = []
        continues_at = -1
        for position in positions:
            start, end = starts[position], ends[position]
            if piece and position == cut:
                start, end = start + piece.start, start + piece.end
            if position == continues_at and start == starts[position]:
                ranges[-1][1] = end
            else:
                ranges.append([start, end])
            continues_at = position + 1 if end == ends[position] else -1
        return tuple([Span(start, end, self._text[start:end]) for start, end in ranges])
