"""Running a graph parser's graphs."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.graph import GraphDecoder, Score
from negation_parsing.mappings import Mapping
from negation_parsing.runtime import folder as files
from negation_parsing.runtime.kinds import ExportedKind
from negation_parsing.runtime.sessions import open_graph, run_rows, word_vectors


@ExportedKind.register("parser")
class ExportedParser(ExportedKind):
    def __init__(self, folder: Path, settings: files.Settings) -> None:
        self._settings = settings
        self._encoder = open_graph(folder / files.ENCODER)
        self._scorers = {
            name: open_graph(folder / files.scorer_file(name)) for name in settings.phenomena
        }
        mapping = Mapping.by_name(settings.mapping, settings.affixes)
        self._decoder = GraphDecoder(mapping, settings.attach_orphans)

    def annotate(
        self,
        sentences: Sequence[Sentence],
        pieces: Sequence[list[list[int]]],
        width: int,
        gold_cues: bool,
    ) -> list[Sentence]:
        framing = self._settings.framing
        rows = [row for words in pieces for row in framing.rows(list(chain.from_iterable(words)))]
        ids = [np.array(row.pieces, np.int64) for row in rows]
        vectors = run_rows(self._encoder, "ids", ids, min(width, framing.longest), framing.padding)
        kept = [of_row[row.start : row.stop] for of_row, row in zip(vectors, rows, strict=True)]
        sizes = [list(map(len, words)) for words in pieces]
        words = word_vectors(np.concatenate(kept), sizes, width, self._settings.pooling)
        scores: dict[str, Score] = {
            name: partial(_score, graph, words) for name, graph in self._scorers.items()
        }
        return self._decoder.annotate(scores, sentences, gold_cues)


def _score(graph: Any, words: np.ndarray, indices: list[int], heads: np.ndarray) -> np.ndarray:
    return graph.run(None, {"words": words[indices], "heads": heads})[0]
