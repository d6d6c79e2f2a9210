"""Running a hybrid's graphs."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.cue_list import CueList
from negation_parsing.decoding.hybrid import HybridDecoder, MarkedCue
from negation_parsing.decoding.stretches import Stretch, cut
from negation_parsing.runtime import folder as files
from negation_parsing.runtime.kinds import ExportedKind
from negation_parsing.runtime.sessions import PIECES_PER_PASS, open_graph

# In place of a word's number, for a piece that is only padding.
_PADDING = -2


@ExportedKind.register("hybrid")
class ExportedHybrid(ExportedKind):
    cue_list: CueList | None = None

    def __init__(self, folder: Path, settings: files.Settings) -> None:
        self.framing = settings.framing
        self.lower = open_graph(folder / files.ENCODER)
        self.upper = open_graph(folder / files.UPPER)
        self.cue_scorer = open_graph(folder / files.CUE_SCORER)
        self.arc_scorer = open_graph(folder / files.scorer_file(settings.phenomena[0]))
        self.marks = np.load(folder / files.MARKS)
        self._decoder = HybridDecoder(settings.phenomena, settings.affixes, settings.targets)

    def annotate(
        self,
        sentences: Sequence[Sentence],
        pieces: Sequence[list[list[int]]],
        width: int,
        gold_cues: bool,
    ) -> list[Sentence]:
        stretches = [cut(words, self.framing) for words in pieces]
        scores = _Scores(self, list(chain(*stretches)), min(width, self.framing.longest))
        return self._decoder.annotate(scores, sentences, stretches, gold_cues, self.cue_list)


class _Scores:
    """Stretches that have been through the lower layers, each padded to `width` pieces."""

    def __init__(self, model: ExportedHybrid, stretches: list[Stretch], width: int) -> None:
        self._model = model
        self._rows_per_pass = max(PIECES_PER_PASS // width, 1)
        ids = np.full((len(stretches), width), model.framing.padding, np.int64)
        self._owners = np.full(ids.shape, _PADDING)
        for row, stretch in enumerate(stretches):
            ids[row, : len(stretch.pieces)] = stretch.pieces
            self._owners[row, : len(stretch.pieces)] = stretch.owners
        self._mask = (self._owners != _PADDING).astype(np.int64)
        self._lower = np.concatenate(
            [
                model.lower.run(None, {"ids": ids[rows], "mask": self._mask[rows]})[0]
                for rows in self._passes(len(stretches))
            ]
        )

    def cues(self) -> np.ndarray:
        roots = np.zeros((len(self._lower), 1), np.int64)
        return np.concatenate(
            [
                _score(self._model.cue_scorer, self._lower[rows], self._owners[rows], roots[rows])
                for rows in self._passes(len(self._lower))
            ]
        )

    def arcs(self, cues: Sequence[MarkedCue]) -> np.ndarray:
        return np.concatenate([self._arcs(cues[part]) for part in self._passes(len(cues))])

    def _arcs(self, cues: Sequence[MarkedCue]) -> np.ndarray:
        model = self._model
        rows = [cue.row for cue in cues]
        marked = self._lower[rows]
        for vectors, cue in zip(marked, cues, strict=True):
            vectors[: len(cue.marks)] += model.marks[cue.marks]
        (upper,) = model.upper.run(None, {"marked": marked, "mask": self._mask[rows]})
        heads = np.array([[cue.head] for cue in cues], np.int64)
        return _score(model.arc_scorer, upper, self._owners[rows], heads)

    def _passes(self, rows: int) -> list[slice]:
        step = self._rows_per_pass
        return [slice(first, first + step) for first in range(0, rows, step)]


def _score(scorer: Any, pieces: np.ndarray, owners: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """(rows, width, scores), from the mean of each word's pieces."""
    # Shape: (rows, words, pieces)
    in_word = (owners[:, None] == np.arange(owners.shape[1])[:, None]).astype(np.float32)
    in_word /= np.maximum(in_word.sum(2, keepdims=True), 1)
    (logits,) = scorer.run(None, {"words": in_word @ pieces, "heads": heads})
    return logits[:, 0]
