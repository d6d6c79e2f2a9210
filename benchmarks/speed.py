"""Run each system as a whole command, on the same sentences and threads. Use an idle machine."""

import argparse
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import recorded
import word_list
from experiment_sets import CORPORA, TITLES
from processes import Cost, cost_of, our_command

import negation_parsing
from negation_parsing.annotation import Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.export.report import agreement, f1_columns
from negation_parsing.recipes.runs import allennlp

FORMAT_VERSION = 1
NEGBERT, PREDICT, EXPORT, DISTILLED, WORD_LIST = SYSTEMS = (
    "NegBERT",
    "allennlp predict",
    "export",
    "distilled export",
    "negspacy",
)
HEADLINE = "ConanDoyle-neg dev and test"

_LATENCY_SENTENCES = 200
_REPEATS = 5
_REPEAT_SECONDS = 8
_LEAST_STARTS = 3
# One copy takes the word list less time than its start-up varies by.
_WORD_LIST_COPIES = 20


class System(NamedTuple):
    """`command` takes the input and output files. `model` is None for the word list."""

    name: str
    model: Path | None
    command: Callable[[Path, Path], list[str]]


def test_sets() -> Iterator[tuple[str, list[Sentence]]]:
    def read(corpus: str, *splits: str) -> list[Sentence]:
        return [one for own in splits for one in read_corpus(f"{CORPORA[corpus].corpus}#{own}")]

    yield HEADLINE, read("conandoyle", "dev", "test")
    for corpus in "conandoyle", "bioscope_abstracts", "bioscope_papers", "sfu":
        yield f"{TITLES[corpus]} test", read(corpus, "test")


def _systems(arguments: argparse.Namespace, folder: Path) -> Iterator[System]:
    def annotating(name: str, model: Path, *options: str) -> System:
        return System(
            name, model, lambda a, b: our_command("annotate", model, a, "-o", b, *options)
        )

    def exported(name: str, archive: Path) -> System:
        cost_of(our_command("export", archive, folder / name))
        return annotating(name, folder / name)

    yield annotating(NEGBERT, arguments.negbert, "--device", "cpu", "--batch-size", "4096")
    options = "--batch-size", "32", "--silent", "--output-file"
    yield System(
        PREDICT,
        arguments.parser,
        lambda a, b: allennlp("predict", arguments.parser, a, *options, b),
    )
    yield exported(EXPORT, arguments.parser)
    yield exported(DISTILLED, arguments.distilled)
    yield System(WORD_LIST, None, lambda a, b: [sys.executable, word_list.__file__, str(a), str(b)])


def _latency(model: Path | None, records: Sequence[dict[str, Any]]) -> dict[str, float]:
    mark: Any = negation_parsing.load(model, "cpu") if model else word_list.load()
    mark({"tokens": ["It", "is", "not", "."]})
    times = []
    for record in records:
        start = time.perf_counter()
        mark(record)
        times.append(1000 * (time.perf_counter() - start))
    # The gate answers most sentences at once, so the median says little.
    slow = statistics.quantiles(times, n=20)[-1]
    return {"mean_ms": round(statistics.fmean(times), 2), "slow_ms": round(slow, 2)}


def _save(sentences: Sequence[Sentence], path: Path) -> Path:
    path.write_text("".join(json.dumps({"tokens": one.tokens}) + "\n" for one in sentences))
    return path


def _typical_cost(command: list[str], least: int = 1) -> Cost:
    """A quick command is repeated, since one timing of it is noisy."""
    costs = [cost_of(command) for _ in range(least)]
    while len(costs) < _REPEATS and sum(one.seconds for one in costs) < _REPEAT_SECONDS:
        costs.append(cost_of(command))
    seconds, peaks = zip(*costs, strict=True)
    return Cost(statistics.median(seconds), max(peaks))


def _system_costs(system: System, sentences: Sequence[Sentence], folder: Path) -> dict[str, float]:
    one = _save([Sentence(("It", "is", "not", "."))], folder / "one.jsonl")
    startup = _typical_cost(system.command(one, folder / "out"), _LEAST_STARTS).seconds
    records = [{"tokens": own.tokens} for own in sentences[:_LATENCY_SENTENCES]]
    # So that no system's threads or caches outlive it.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        latency = pool.submit(_latency, system.model, records).result()
    return {"startup_seconds": round(startup, 3), **latency}


def _runs(systems: Sequence[System], gold: list[Sentence], folder: Path) -> dict[str, Any]:
    gold = sorted(gold, key=lambda one: len(one.tokens))
    output = folder / "out.jsonl"
    has_events = any(own.event for one in gold for own in one.negations)
    runs, answers = {}, {}
    for system in systems:
        given = gold * (1 if system.model else _WORD_LIST_COPIES)
        seconds, peak = _typical_cost(system.command(_save(given, folder / "in.jsonl"), output))
        run: dict[str, Any] = {
            "sentences": len(given),
            "seconds": round(seconds, 3),
            "peak_megabytes": peak,
        }
        if system.model:
            answers[system.name] = found = read_corpus(output).sentences
            run["scores"] = f1_columns(gold, found if has_events else [*map(_eventless, found)])
        runs[system.name] = run
    same = agreement(answers[PREDICT], answers[EXPORT])
    return {"systems": runs, "agreement": same}


def _eventless(sentence: Sentence) -> Sentence:
    return replace(sentence, negations=tuple(replace(one, event=()) for one in sentence.negations))


def measure(arguments: argparse.Namespace) -> dict[str, Any]:
    os.environ["OMP_NUM_THREADS"] = str(arguments.threads)
    own = [(name, read_corpus(name).sentences) for name in arguments.corpus]
    sets = dict(own or test_sets())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        systems = list(_systems(arguments, folder))
        first = next(iter(sets.values()))
        return {
            "format_version": FORMAT_VERSION,
            "hardware": recorded.hardware(),
            "threads": arguments.threads,
            "models": {
                role: recorded.model_name(getattr(arguments, role))
                for role in ("negbert", "parser", "distilled")
            },
            "systems": {one.name: _system_costs(one, first, folder) for one in systems},
            "corpora": {title: _runs(systems, gold, folder) for title, gold in sets.items()},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for role in "negbert", "parser", "distilled":
        parser.add_argument(f"--{role}", type=Path, required=True, metavar="ARCHIVE")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--corpus", nargs="+", default=[], help="in place of the test splits")
    output.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    recorded.write_result("speed", lambda: measure(arguments), arguments.record)


if __name__ == "__main__":
    main()
