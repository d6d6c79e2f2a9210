"""Running an export, with neither torch nor AllenNLP."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.annotation import Sentence, require_labels
from negation_parsing.errors import InputError, import_extra
from negation_parsing.export import folder as files
from negation_parsing.export.hybrid_runtime import ExportedHybrid
from negation_parsing.export.parser_runtime import ExportedParser
from negation_parsing.export.sessions import PIECES_PER_PASS
from negation_parsing.gate import read_gate
from negation_parsing.text import check_length
from negation_parsing.text.normalisation import normalise

_CACHED_WORDS = 1 << 16


class _Prepared(NamedTuple):
    """A sentence with its place in the batch, its words' pieces, and the least width for them."""

    place: int
    sentence: Sentence
    pieces: list[list[int]]
    length: int


class ExportedModel:
    """A sentence's answer depends on that sentence alone, whatever the batch or the threads."""

    def __init__(self, folder: str | Path, gate: bool = True) -> None:
        self._folder, self._gated = Path(folder).resolve(), gate
        tokenizers = import_extra("tokenizers", "export")
        import_extra("onnxruntime", "export")
        try:
            settings = files.Settings.read(self._folder)
            self._gate = read_gate(self._folder) if gate else None
            self._tokenizer = tokenizers.Tokenizer.from_file(str(self._folder / files.TOKENIZER))
            kind = ExportedHybrid if settings.kind == "hybrid" else ExportedParser
            self._graphs = kind(self._folder, settings)
        except InputError as error:
            raise error.at(str(folder)) from None
        except Exception as error:  # Neither library's errors have a narrower base.
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise InputError(f"this export is damaged ({cause})", str(folder)) from None
        self.phenomena = settings.phenomena
        self._framing = settings.framing
        self._pieces = lru_cache(_CACHED_WORDS)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        return ExportedModel, (self._folder, self._gated)

    def annotate(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> list[Sentence]:
        return self.begin(sentences, gold_cues)()

    def begin(
        self, sentences: Sequence[Sentence], gold_cues: bool = False
    ) -> Callable[[], list[Sentence]]:
        """Start on the sentences in other threads. The function returned waits for the answers."""
        for sentence in sentences:
            check_length(sentence)
        if gold_cues:
            require_labels(sentences, self.phenomena)
        wanted = [
            self._prepare(place, sentence)
            for place, sentence in enumerate(sentences)
            if self._has_work(sentence, gold_cues)
        ]
        jobs = [
            (group, _threads(os.getpid()).submit(self._annotate_group, group, width, gold_cues))
            for width, group in _groups(wanted)
        ]

        def finish() -> list[Sentence]:
            found: dict[int, Sentence] = {}
            for group, job in jobs:
                found.update(zip((one.place for one in group), job.result(), strict=True))
            nothing = dict.fromkeys(self.phenomena, ())
            return [found.get(i) or one.with_annotation(nothing) for i, one in enumerate(sentences)]

        return finish

    def _has_work(self, sentence: Sentence, gold_cues: bool) -> bool:
        if gold_cues:
            return any(map(sentence.instances, self.phenomena))
        return self._gate.admits(sentence.tokens) if self._gate else bool(sentence.tokens)

    def _split(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids or [self._framing.unknown]

    def _prepare(self, place: int, sentence: Sentence) -> _Prepared:
        words = list(map(self._pieces, normalise(sentence.tokens)))
        framing, total = self._framing, sum(map(len, words))
        framed = min(total, framing.window) + framing.longest - framing.window
        return _Prepared(place, sentence, words, max(framed, total))

    def _annotate_group(
        self, group: list[_Prepared], width: int, gold_cues: bool
    ) -> list[Sentence]:
        sentences, pieces = [one.sentence for one in group], [one.pieces for one in group]
        return self._graphs.annotate(sentences, pieces, width, gold_cues)


def _groups(sentences: list[_Prepared]) -> Iterator[tuple[int, list[_Prepared]]]:
    """Sentences of one padded width, the longest first.

    Padding changes rounding, which int8 magnifies, so a width depends on its sentence alone.
    """
    by_width = defaultdict(list)
    for one in sentences:
        step = max(1 << one.length.bit_length() >> 4, 2)
        by_width[one.length + -one.length % step].append(one)
    for width, own in sorted(by_width.items(), reverse=True):
        size = max(PIECES_PER_PASS // width, 1)
        yield from ((width, own[first : first + size]) for first in range(0, len(own), size))


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor((int(asked) if asked.isdecimal() else 0) or usable)
