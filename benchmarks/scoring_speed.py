"""Time `negation-parsing score`, start-up included, on copies of ConanDoyle-neg's test set.

The system is gold with seeded errors. Corpora are found under $NEGATION_DATA (default `data/`).
"""

import argparse
import io
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import median

from recorded import hardware

from negation_parsing import __version__
from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.formats import starsem
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.scoring.suites import SUITES

RECORD = Path(__file__).parent / "results" / "scoring_speed.json"
SEED = 1
ERROR_RATE = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="$NEGATION_DATA/starsem-st-2012-data#test")
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10, 100])
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    parser.add_argument("--record", action="store_true", help=f"write results/{RECORD.name}")
    arguments = parser.parse_args()
    try:
        gold = read_corpus(arguments.corpus).sentences
    except InputError as error:
        sys.exit(str(error))
    chance = random.Random(SEED)
    texts = _as_text(gold), _as_text(_with_errors(sentence, chance) for sentence in gold)

    print(f"{'suite':<10}{'sentences':>10}{'wall s':>9}{'CPU s':>9}{'CPU µs a sentence':>19}")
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
                print(f"{suite:<10}{sentences:>10}{wall:>9.2f}{cpu:>9.2f}", end="")
                print(f"{cpu / sentences * 1e6:>19.0f}", flush=True)
                size = {"copies": copies, "sentences": sentences}
                runs.append({"suite": suite, **size, "wall_s": wall, "cpu_s": cpu})
    if arguments.record:
        record = {
            "format_version": 1,
            "version": __version__,
            "hardware": hardware(),
            "repeats": arguments.repeats,
        }
        with atomic_output(RECORD) as stream:
            print(json.dumps(record | {"runs": runs}, indent=2), file=stream)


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
    return replace(sentence, negations=tuple(negations))


def _as_text(sentences: Iterable[Sentence]) -> str:
    stream = io.StringIO()
    starsem.write(sentences, stream)
    return stream.getvalue()


def _time(files: list[Path], suite: str) -> tuple[float, float]:
    """The wall and CPU seconds of one whole command."""
    program = Path(sys.executable).with_name("negation-parsing")
    wall, cpu = time.perf_counter(), _children_cpu()
    subprocess.run([program, "score", *files, "--suite", suite], check=True, capture_output=True)
    return time.perf_counter() - wall, _children_cpu() - cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
