"""Time an export with one lever changed at a time, on raw text. Use an idle machine."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import recorded
from experiment_sets import CORPORA

from negation_parsing import load
from negation_parsing.annotation import Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding import graph as decoding
from negation_parsing.decoding.gate import write_gate
from negation_parsing.errors import InputError
from negation_parsing.export import runtime
from negation_parsing.export.report import agreement, f1_columns
from negation_parsing.export.writing import write_export
from negation_parsing.inference.annotator import BATCH_SIZE, Annotator, load_backend
from negation_parsing.text import normalisation

FORMAT_VERSION = 1

_ROUNDS = 7


class Variant(NamedTuple):
    title: str
    int8: str = "all"
    fuse: bool = True
    gate: bool = True
    overlap: bool = True
    change: AbstractContextManager[Any] = nullcontext()


def _in_order(sentences: list[Any]) -> Iterator[tuple[int, list[Any]]]:
    for first in range(0, len(sentences), 32):
        group = sentences[first : first + 32]
        yield max(one.length for one in group), group


def _every_row(_: object, length: int, cues: object) -> list[int]:
    return list(range(1, length + 1))


def _cell_by_cell(logits: np.ndarray) -> list[list[int]]:
    return [
        [*place, int(logits[place][1:].argmax())]
        for place in np.ndindex(logits.shape[:3])
        if np.logaddexp.reduce(logits[place][1:]) > logits[place][decoding.NULL]
    ]


VARIANTS = (
    Variant("the default"),
    Variant("no int8", int8="none"),
    Variant("no int8 in the most sensitive layers", int8="most"),
    Variant("no graph fusion", fuse=False),
    Variant("unsorted batches of 32", change=patch.object(runtime, "_groups", _in_order)),
    Variant("every row scored", change=patch.object(decoding.GraphDecoder, "_rows", _every_row)),
    Variant("decoding cell by cell", change=patch.object(decoding, "_arcs", _cell_by_cell)),
    Variant("no tokenising while the encoder runs", overlap=False),
    Variant("no gate", gate=False),
)


class _Waiting:
    """A backend without `begin`, so that reading waits for each batch."""

    def __init__(self, backend: Any) -> None:
        self.phenomena, self.annotate = backend.phenomena, backend.annotate


def _annotator(variant: Variant, folder: Path) -> Annotator:
    """With empty word caches, so that a repeat tokenises as much as a first run."""
    normalisation._normalise_word.cache_clear()
    backend: Any = load_backend(folder, gate=variant.gate)
    return Annotator(backend if variant.overlap else _Waiting(backend), BATCH_SIZE)


def _answers(variant: Variant, folder: Path, gold: list[Sentence]) -> list[Sentence]:
    with variant.change:
        return list(_annotator(variant, folder).annotate_sentences(gold))


def _seconds(variant: Variant, folder: Path, gold: list[Sentence]) -> float:
    with variant.change:
        model = _annotator(variant, folder)
        start = time.perf_counter()
        list(model(" ".join(one.tokens) for one in gold))
        return time.perf_counter() - start


def _exported(model: Any, variant: Variant, scratch: str) -> Path:
    if not (folder := Path(scratch, f"{variant.int8}-{variant.fuse}")).exists():
        folder.mkdir()
        write_export(model, folder, variant.int8, variant.fuse)
        write_gate(model.gate, folder)
    return folder


def measure(archive: Path, corpus: str, threads: int) -> dict[str, Any]:
    os.environ["OMP_NUM_THREADS"] = str(threads)
    gold = read_corpus(corpus).sentences
    model: Any = load_backend(archive, "cpu")
    if not model.gate:
        raise InputError("this archive has no gate to measure", str(archive))
    expected = list(load(archive, "cpu").annotate_sentences(gold))
    with tempfile.TemporaryDirectory() as scratch:
        runs = [(one, _exported(model, one, scratch), gold) for one in VARIANTS]
        answers = [_answers(*run) for run in runs]
        # In turns, so that a slow spell of the machine falls on every variant.
        rounds = [[_seconds(*run) for run in runs] for _ in range(_ROUNDS)]
    rows = [
        {
            "variant": variant.title,
            "sentences_a_second": round(len(gold) / statistics.median(times), 1),
            "agreement": agreement(expected, found),
            "scores": f1_columns(gold, found),
        }
        for variant, found, *times in zip(VARIANTS, answers, *rounds, strict=True)
    ]
    return {
        "format_version": FORMAT_VERSION,
        "hardware": recorded.hardware(),
        "threads": threads,
        "model": recorded.model_name(archive),
        "corpus": corpus,
        "archive_scores": f1_columns(gold, expected),
        "rows": rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--corpus", default=f"{CORPORA['conandoyle'].corpus}#dev")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    settings = arguments.archive, arguments.corpus, arguments.threads
    recorded.write_result("levers", lambda: measure(*settings), arguments.record)


if __name__ == "__main__":
    main()
