"""Running an export, with neither torch nor AllenNLP."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from negation_parsing.annotation import Sentence, require_labels
from negation_parsing.decoding import GraphDecoder, Score
from negation_parsing.errors import InputError, import_extra
from negation_parsing.export import folder as files
from negation_parsing.gate import read_gate
from negation_parsing.mappings import Mapping
from negation_parsing.text import check_length
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.windows import Row

# Small enough that a batch has work for several threads.
_PIECES_PER_PASS = 512
_CACHED_WORDS = 1 << 16


class _Prepared(NamedTuple):
    """A sentence with its place in the batch, its words' numbers of pieces, and its windows."""

    place: int
    sentence: Sentence
    sizes: list[int]
    rows: list[Row]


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
            self._encoder = open_graph(self._folder / files.ENCODER)
            self._scorers = {
                name: open_graph(self._folder / files.scorer_file(name))
                for name in settings.phenomena
            }
            mapping = Mapping.by_name(settings.mapping, settings.affixes)
        except InputError as error:
            raise error.at(str(folder)) from None
        except Exception as error:  # Neither library's errors have a narrower base.
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise InputError(f"this export is damaged ({cause})", str(folder)) from None
        self.phenomena = settings.phenomena
        self._framing, self._pooling = settings.framing, settings.pooling
        self._decoder = GraphDecoder(mapping, settings.attach_orphans)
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
        rows = self._framing.rows(list(chain.from_iterable(words)))
        return _Prepared(place, sentence, list(map(len, words)), rows)

    def _annotate_group(
        self, group: list[_Prepared], width: int, gold_cues: bool
    ) -> list[Sentence]:
        vectors = self._encode([row for one in group for row in one.rows], width)
        sizes = np.concatenate([one.sizes for one in group])
        starts = sizes.cumsum() - sizes
        if self._pooling == "mean":
            pooled = np.add.reduceat(vectors, starts) / sizes[:, None].astype(np.float32)
        else:
            pooled = vectors[starts]
        words = np.zeros((len(group), width, vectors.shape[1]), np.float32)
        words[np.arange(width) < [[len(one.sizes)] for one in group]] = pooled
        scores: dict[str, Score] = {
            name: partial(_score, graph, words) for name, graph in self._scorers.items()
        }
        return self._decoder.annotate(scores, [one.sentence for one in group], gold_cues)

    def _encode(self, rows: list[Row], width: int) -> np.ndarray:
        """The vectors of the pieces that the rows keep."""
        framing = self._framing
        width = min(width, len(framing.opening) + framing.window + len(framing.closing))
        step = max(_PIECES_PER_PASS // width, 1)
        kept: list[np.ndarray] = []
        for some in (rows[first : first + step] for first in range(0, len(rows), step)):
            mask = np.arange(width) < [[len(row.pieces)] for row in some]
            ids = np.full(mask.shape, framing.padding, np.int64)
            ids[mask] = list(chain.from_iterable(row.pieces for row in some))
            (vectors,) = self._encoder.run(None, {"ids": ids, "mask": mask.astype(np.int64)})
            kept += (own[row.start : row.stop] for own, row in zip(vectors, some, strict=True))
        return np.concatenate(kept)


def open_graph(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Whole groups run side by side instead, which also overlaps them with the work in Python.
    options.intra_op_num_threads = 1
    # A plan of memory for each shape of input would be kept for ever.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(
        str(path), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _score(graph: Any, words: np.ndarray, indices: list[int], heads: np.ndarray) -> np.ndarray:
    return graph.run(None, {"words": words[indices], "heads": heads})[0]


def _groups(sentences: list[_Prepared]) -> Iterator[tuple[int, list[_Prepared]]]:
    """Sentences of one padded width, the longest first.

    Padding changes rounding, which int8 magnifies, so a width depends on its sentence alone.
    """
    by_width = defaultdict(list)
    for one in sentences:
        length = max(len(one.rows[0].pieces), sum(one.sizes))
        step = max(1 << length.bit_length() >> 4, 2)
        by_width[length + -length % step].append(one)
    for width, own in sorted(by_width.items(), reverse=True):
        size = max(_PIECES_PER_PASS // width, 1)
        yield from ((width, own[first : first + size]) for first in range(0, len(own), size))


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor((int(asked) if asked.isdecimal() else 0) or usable)
