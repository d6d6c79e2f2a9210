"""Running a hybrid's graphs."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.annotation import Sentence
from negation_parsing.export import folder as files
from negation_parsing.export.sessions import open_graph, run_rows, word_vectors
from negation_parsing.hybrid import decoding
from negation_parsing.hybrid.stretches import Stretch, cut


class ExportedHybrid:
    def __init__(self, folder: Path, settings: files.Settings) -> None:
        self.settings = settings
        names = files.ENCODER, files.UPPER, files.CUE_SCORER, files.scorer_file(*settings.phenomena)
        self.lower, self.upper, self.cue_scorer, self.arc_scorer = (
            open_graph(folder / name) for name in names
        )
        self.marks = np.load(folder / files.MARKS)

    def annotate(
        self,
        sentences: Sequence[Sentence],
        pieces: Sequence[list[list[int]]],
        width: int,
        gold_cues: bool,
    ) -> list[Sentence]:
        settings = self.settings
        stretches = [cut(own, settings.framing) for own in pieces]
        scores = _Scores(self, list(chain(*stretches)), min(width, settings.framing.longest))
        return decoding.annotate(
            scores, sentences, stretches, settings.phenomena[0], settings.affixes, gold_cues
        )


class _Scores:
    def __init__(self, model: ExportedHybrid, stretches: list[Stretch], width: int) -> None:
        self._model, self._stretches, self._width = model, stretches, width
        ids = [np.array(one.pieces, np.int64) for one in stretches]
        self._lower = list(run_rows(model.lower, "ids", ids, width, model.settings.framing.padding))

    def cues(self) -> list[np.ndarray]:
        roots = [0] * len(self._stretches)
        return self._score(self._model.cue_scorer, self._lower, self._stretches, roots)

    def arcs(self, cues: Sequence[decoding.MarkedCue]) -> list[np.ndarray]:
        model = self._model
        marked = [self._lower[one.stretch] + model.marks[one.marks] for one in cues]
        upper = list(run_rows(model.upper, "marked", marked, self._width, 0))
        stretches = [self._stretches[one.stretch] for one in cues]
        return self._score(model.arc_scorer, upper, stretches, [one.head for one in cues])

    def _score(
        self, graph: Any, vectors: list[np.ndarray], stretches: list[Stretch], heads: list[int]
    ) -> list[np.ndarray]:
        pieces = [own[one.owners >= 0] for own, one in zip(vectors, stretches, strict=True)]
        sizes = [np.bincount(one.owners + 1)[1:].tolist() for one in stretches]
        words = word_vectors(np.concatenate(pieces), sizes, self._width)
        (logits,) = graph.run(None, {"words": words, "heads": np.array(heads, np.int64)[:, None]})
        return list(logits[:, 0])
