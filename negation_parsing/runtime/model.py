"""Running an export, with neither torch nor AllenNLP."""

import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.annotation import Sentence, require_labels
from negation_parsing.common.cores import thread_count
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.decoding.gate import read_gate
from negation_parsing.runtime import folder as files
from negation_parsing.runtime import graph_parser, hybrid  # noqa: F401 (they register themselves)
from negation_parsing.runtime.checksums import verify_checksums
from negation_parsing.runtime.kinds import ExportedKind
from negation_parsing.runtime.sessions import PIECES_PER_PASS, Stop
from negation_parsing.runtime.tokenizer import read_tokenizer
from negation_parsing.text import check_length
from negation_parsing.text.batching import group_by_length
from negation_parsing.text.normalisation import normalise

_CACHED_WORDS = 1 << 16
# Each doubling of a sentence's length has this many widths to pad to.
_WIDTHS_PER_DOUBLING = 8


class _Prepared(NamedTuple):
    """A sentence with its place in the batch, its words' pieces, and the least width for them."""

    place: int
    sentence: Sentence
    pieces: list[list[int]]
    length: int


class _Group(NamedTuple):
    width: int
    members: list[_Prepared]


class ExportedModel:
    """A sentence's answer depends on that sentence alone, whatever the batch or the threads."""

    def __init__(
        self, folder: str | Path, gate: bool = True, cue_list: CueList | None = None
    ) -> None:
        self._folder, self._gated, self._cue_list = Path(folder).resolve(), gate, cue_list
        with files.opening(folder):
            settings = files.Settings.read(self._folder)
            verify_checksums(self._folder)
            self._gate = read_gate(self._folder) if gate else None
            self._tokenizer = read_tokenizer(self._folder)
            self._graphs = ExportedKind.by_name(settings.kind)(self._folder, settings)
        self.phenomena = settings.phenomena
        self.marks_targets = settings.targets
        self.language = settings.language
        self.affixes = settings.affixes
        if cue_list:
            cue_list.give_to(self._graphs, self.phenomena, self.language)
        self._framing = settings.framing
        self._pieces = lru_cache(_CACHED_WORDS)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        return ExportedModel, (self._folder, self._gated, self._cue_list)

    def annotate(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> list[Sentence]:
        return self.begin(sentences, gold_cues)()

    def begin(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> "_Running":
        """Start on the sentences in other threads. Calling the result waits for the answers."""
        for sentence in sentences:
            check_length(sentence)
        if gold_cues:
            require_labels(sentences, self.phenomena)
        wanted = [
            self._prepare(place, sentence)
            for place, sentence in enumerate(sentences)
            if self._has_work(sentence, gold_cues)
        ]
        return _Running(self._graphs, sentences, list(_groups(wanted)), gold_cues, self.phenomena)

    def _has_work(self, sentence: Sentence, gold_cues: bool) -> bool:
        if gold_cues:
            return any(map(sentence.instances, self.phenomena))
        if self._gate is None:
            return bool(sentence.tokens)
        if self._gate.admits(sentence.tokens):
            return True
        return self._cue_list is not None and self._cue_list.adds_to(sentence.tokens)

    def _split(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids or [self._framing.unknown]

    def _prepare(self, place: int, sentence: Sentence) -> _Prepared:
        words = list(map(self._pieces, normalise(sentence.tokens, self.language)))
        framing, total = self._framing, sum(map(len, words))
        framed = min(total, framing.window) + framing.longest - framing.window
        return _Prepared(place, sentence, words, max(framed, total))


class _Running:
    """A batch on its way through the graphs."""

    def __init__(
        self,
        graphs: ExportedKind,
        sentences: Sequence[Sentence],
        groups: list[_Group],
        gold_cues: bool,
        phenomena: Sequence[str],
    ) -> None:
        self._graphs, self._sentences, self._gold_cues = graphs, sentences, gold_cues
        self._nothing = dict.fromkeys(phenomena, ())
        self._stop = Stop()
        if pool := _threads(os.getpid()):
            self._results = [pool.submit(self._annotate, group).result for group in groups]
        else:
            self._results = [partial(self._annotate, group) for group in groups]

    def __call__(self) -> list[Sentence]:
        found: dict[int, Sentence] = {}
        try:
            for result in self._results:
                found.update(result())
        except BaseException:
            self.cancel()
            raise
        # The results refer to this object, and the cycle would keep the batch in memory.
        self._results.clear()
        return [
            found.get(place) or sentence.with_annotation(self._nothing)
            for place, sentence in enumerate(self._sentences)
        ]

    def cancel(self) -> None:
        """Python waits for its threads before it exits, so work that nobody wants must end."""
        self._stop.set()

    def _annotate(self, group: _Group) -> dict[int, Sentence]:
        places, sentences, pieces, _ = zip(*group.members, strict=True)
        with self._stop.watched():
            answers = self._graphs.annotate(sentences, pieces, group.width, self._gold_cues)
        return dict(zip(places, answers, strict=True))


def _groups(sentences: list[_Prepared]) -> Iterator[_Group]:
    """Sentences of one padded width, the longest first.

    Padding changes rounding, which int8 magnifies, so a width depends on its sentence alone.
    """
    widths = [_padded_width(prepared.length) for prepared in sentences]
    groups = group_by_length(widths, max_cells=PIECES_PER_PASS, max_padding=0, longest_first=True)
    for group in groups:
        yield _Group(widths[group[0]], [sentences[index] for index in group])


def _padded_width(length: int) -> int:
    power_of_two_below = 2 ** (length.bit_length() - 1)
    step = max(power_of_two_below // _WIDTHS_PER_DOUBLING, 2)
    return math.ceil(length / step) * step


@cache
def _threads(process: int) -> ThreadPoolExecutor | None:
    """One pool for each process, since threads do not survive a fork. One thread needs none."""
    count = thread_count()
    return ThreadPoolExecutor(count) if count > 1 else None
