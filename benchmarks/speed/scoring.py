"""Time `negation-parsing score`, start-up included, on copies of ConanDoyle-neg's test set.

The system is gold with seeded errors. Corpora are found under $NEGATION_DATA (default `data/`).
"""

import argparse
import io
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.results_folder import add_record_option, write_result
from benchmarks.speed.processes import our_command
from negation_parsing import __version__
from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.formats import starsem
from negation_parsing.scoring.suites import SUITES
from negation_parsing.training.recipes.runs import hardware

RECORD = "scoring_speed"
SEED = 1
ERROR_RATE = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", default="$NEGATION_DATA/starsem-st-2012-data#test")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10, 100])
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    gold = read_corpus(arguments.corpus).sentences
    chance = random.Random(SEED)
    texts = _as_text(gold), _as_text(_with_errors(sentence, chance) for sentence in gold)

    runs = []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "gold.txt"), Path(folder, "system.txt")]
        for copies in arguments.copies:
            for file, text in zip(files, texts, strict=True):
                file.write_text(text * copies, encoding="utf-8")
            sentences = copies * len(gold)
            for suite in SUITES:
                timings = [_time(files, suite) for _ in range(arguments.repeats)]
                wall, cpu = (round(median(seconds), 3) for seconds in zip(*timings, strict=True))
                size = {"copies": copies, "sentences": sentences}
                runs.append({"suite": suite, **size, "wall_s": wall, "cpu_s": cpu})
    result = {"version": __version__, "hardware": hardware(), "repeats": arguments.repeats}
    write_result(RECORD, result | {"runs": runs}, arguments.record)


def _with_errors(sentence: Sentence, chance: random.Random) -> Sentence:
    negations = [
        replace(negation, scope=negation.scope[1:], event=())
        if chance.random() < 3 * ERROR_RATE
        else negation
        for negation in sentence.negations
        if chance.random() >= ERROR_RATE
    ]
    if chance.random() < ERROR_RATE / 5:
        everything = whole_tokens(sentence.tokens, range(len(sentence.tokens)))
        negations.append(Negation(everything[:1], everything[1:]))
    return sentence.with_negations(negations)


def _as_text(sentences: Iterable[Sentence]) -> str:
    stream = io.StringIO()
    starsem.write(sentences, stream)
    return stream.getvalue()


def _time(files: list[Path], suite: str) -> tuple[float, float]:
    """The wall and CPU seconds of one whole command."""
    wall, cpu = time.perf_counter(), _children_cpu()
    subprocess.run(our_command("score", *files, "--suite", suite), check=True, capture_output=True)
    return time.perf_counter() - wall, _children_cpu() - cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
