"""Running an exported BiLSTM."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.annotation import NEGATION, Sentence, check_phenomenon
from negation_parsing.common.memo import Memo
from negation_parsing.decoding.bilstm import lexicon
from negation_parsing.decoding.bilstm.annotating import BiLstmAnnotator, Network
from negation_parsing.decoding.bilstm.cues import Readings
from negation_parsing.decoding.bilstm.scopes import ScopeInput
from negation_parsing.decoding.bilstm.words import HASHED_ROWS, features_of
from negation_parsing.runtime import PACKAGED_MODELS
from negation_parsing.runtime.checksums import verify_checksums
from negation_parsing.runtime.folder import opening, read_header, write_header
from negation_parsing.runtime.sessions import open_graph
from negation_parsing.runtime.tokenizer import read_tokenizer
from negation_parsing.text.affixes import Affixes
from negation_parsing.text.languages import from_stored

KIND = "bilstm"
LOWER, UPPER = "lower.onnx", "upper.onnx"
# A row for each word piece, and then the hashed rows.
VECTORS = "vectors.npy"
# The other weights by their names in torch, from which training can go on.
WEIGHTS = "weights.npz"


def write_settings(folder: Path, network: Network) -> None:
    settings = {
        "phenomena": network.phenomena,
        "scoped": network.scoped,
        "affixes": asdict(network.affixes),
        "language": network.language.as_data(),
    }
    write_header(folder, {"kind": KIND, **settings})


class ExportedBiLstm:
    """The `Network` of a `BiLstmAnnotator`. Several threads may use it at once."""

    def __init__(self, folder: str | Path) -> None:
        self._folder = Path(folder).resolve()
        with opening(folder):
            settings = read_header(self._folder)
            verify_checksums(self._folder)
            self.phenomena = tuple(map(check_phenomenon, settings["phenomena"]))
            self.scoped = tuple(settings.get("scoped", [NEGATION]))
            self.language = from_stored(settings["language"])
            self.affixes = Affixes(**settings["affixes"])
            has_lexicon = (self._folder / lexicon.FILE).is_file()
            self.lexicon = (
                lexicon.Lexicon(self._folder, self.language.name, PACKAGED_MODELS)
                if has_lexicon
                else None
            )
            self._tokenizer = read_tokenizer(self._folder)
            self._table = np.load(self._folder / VECTORS).astype(np.float32)
            with np.load(self._folder / WEIGHTS) as weights:
                self._listed_cue_vectors = weights["listed_cue_vectors"]
            self._lower = open_graph(self._folder / LOWER)
            self._upper = open_graph(self._folder / UPPER)
        self._vector_of = Memo(self._vector)

    def __reduce__(self) -> tuple[Any, ...]:
        return ExportedBiLstm, (self._folder,)

    def _vector(self, word: str) -> bytes:
        """As bytes, since joining those is the quickest way to stack many vectors."""
        pieces, hashed = features_of(word, self._tokenizer)
        rows = self._table.take([*pieces, *(row - HASHED_ROWS for row in hashed)], 0)
        if len(pieces) > 1:
            rows[: len(pieces)] /= math.sqrt(len(pieces))
        return np.add.reduce(rows).tobytes()

    def read_words(
        self, strings: Sequence[str], gaps: np.ndarray, listed_cues: Sequence[tuple[int, int]]
    ) -> tuple[np.ndarray, Readings]:
        joined = b"".join(map(self._vector_of.__getitem__, strings))
        vectors = np.frombuffer(joined, np.float32).reshape(len(strings), -1)
        if listed_cues:
            vectors = vectors.copy()
        for position, column in listed_cues:
            vectors[position] += self._listed_cue_vectors[column]
        states, *readings = self._lower.run(None, {"vectors": vectors, "gaps": gaps})
        return states, Readings(*readings)

    def annotate(self, sentences: Sequence[Sentence], gold_cues: bool = False) -> list[Sentence]:
        """As a teacher labels sentences."""
        return list(BiLstmAnnotator(self).annotate_sentences(sentences, gold_cues))

    def score_scopes(self, states: np.ndarray, cues: ScopeInput) -> np.ndarray:
        return self._upper.run(None, {"states": states, **cues._asdict()})[0]
