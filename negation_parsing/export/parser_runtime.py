"""Running a graph parser's graphs."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.annotation import Sentence
from negation_parsing.decoding import GraphDecoder, Score
from negation_parsing.export import folder as files
from negation_parsing.export.sessions import open_graph, run_rows, word_vectors
from negation_parsing.mappings import Mapping


class ExportedParser:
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
        """`pieces` has those of each word of each sentence, and `width` is what they pad to."""
        framing = self._settings.framing
        rows = [row for own in pieces for row in framing.rows(list(chain.from_iterable(own)))]
        ids = [np.array(row.pieces, np.int64) for row in rows]
        vectors = run_rows(self._encoder, "ids", ids, min(width, framing.longest), framing.padding)
        kept = [own[row.start : row.stop] for own, row in zip(vectors, rows, strict=True)]
        sizes = [list(map(len, own)) for own in pieces]
        words = word_vectors(np.concatenate(kept), sizes, width, self._settings.pooling)
        scores: dict[str, Score] = {
            name: partial(_score, graph, words) for name, graph in self._scorers.items()
        }
        return self._decoder.annotate(scores, sentences, gold_cues)


def _score(graph: Any, words: np.ndarray, indices: list[int], heads: np.ndarray) -> np.ndarray:
    return graph.run(None, {"words": words[indices], "heads": heads})[0]
