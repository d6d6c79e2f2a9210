"""Time `annotate` on an input and on ten times that, as many documents and as one long one."""

import argparse
import json
import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.results_folder import ROOT, add_record_option, write_result
from benchmarks.speed.processes import Finished, our_command, run_command
from negation_parsing.corpora import read_corpus
from negation_parsing.runtime import PACKAGED_MODEL
from negation_parsing.runtime.folder import is_export
from negation_parsing.training.recipes.runs import hardware

ARCHIVE_RECORD, EXPORT_RECORD = "annotate_scaling", "export_scaling"

_INPUTS = {"a document a sentence": "many.jsonl", "one document": "long.txt"}


def _annotate(model: Path, path: Path, texts: Iterable[str]) -> Finished:
    with path.open("w", encoding="utf-8") as stream:
        for text in texts:
            stream.write(f"{text} " if path.suffix == ".txt" else json.dumps({"text": text}) + "\n")
    return run_command(our_command("annotate", model, path, "-o", path.with_name("output.jsonl")))


def _sample(negation_every: int | None) -> list[str]:
    sentences = read_corpus(ROOT / "fixtures/sample").sentences
    if not negation_every:
        return [sentence.text for sentence in sentences]
    plain = cycle(sentence.text for sentence in sentences if not sentence.negations)
    texts = []
    for sentence in sentences:
        if sentence.negations:
            texts += [sentence.text, *islice(plain, negation_every - 1)]
    return texts


def measure(model: Path, sample: list[str], sentences: int, inputs: list[str]) -> dict[str, Any]:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        starts = [_annotate(model, Path(scratch, "short.txt"), sample[:1]) for _ in range(2)]
        startup = min(finished.seconds for finished in starts)
        for name in inputs:
            for count in sentences, 10 * sentences:
                texts = islice(cycle(sample), count)
                finished = _annotate(model, Path(scratch, _INPUTS[name]), texts)
                rows.append(
                    {
                        "input": name,
                        "sentences": count,
                        "seconds": round(finished.seconds - startup, 2),
                        "peak_megabytes": finished.peak_megabytes,
                    }
                )
    return {
        "hardware": hardware(),
        "model": (model if model.is_dir() else model.parent).name,
        "startup_seconds": round(startup, 2),
        "rows": rows,
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", type=Path, default=PACKAGED_MODEL, help="default: the packaged model"
    )
    parser.add_argument("--sentences", type=int, default=1520, help="in the smaller input")
    parser.add_argument(
        "--negation-every",
        type=int,
        metavar="N",
        help="let one sentence in N hold a negation; in the sample most do",
    )
    parser.add_argument("--many-only", action="store_true", help="leave out the one long document")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    model = arguments.model.resolve()
    inputs = list(_INPUTS)[:1] if arguments.many_only else list(_INPUTS)
    result = measure(model, _sample(arguments.negation_every), arguments.sentences, inputs)
    write_result(EXPORT_RECORD if is_export(model) else ARCHIVE_RECORD, result, arguments.record)
