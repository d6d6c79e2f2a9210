"""Time one front end on a JSON Lines file of texts, and print words a second, start-up apart.

Usage: python -m benchmarks.speed.front_end_calls FRONT_END EXPORT FILE CORES
"""

import json
import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from benchmarks.systems.worker import WARM_UP
from negation_parsing import cli, load

_PARTS_A_WORKER = 8

Call = Callable[[Path], object]


def _texts(file: Path) -> list[str]:
    return [json.loads(line)["text"] for line in file.read_bytes().splitlines()]


def _command(*words: str | Path | int) -> None:
    if status := cli.main(list(map(str, words))):
        sys.exit(status)


def _python(export: str) -> Call:
    model = load(export)
    return lambda file: deque(model(_texts(file)), maxlen=0)


def _annotate(export: str) -> Call:
    return lambda file: _command("annotate", export, file, "-o", file.with_name("output.jsonl"))


def _spacy(export: str) -> Call:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("negation_parsing", config={"model": export})
    return lambda file: deque(nlp.pipe(_texts(file)), maxlen=0)


def _pandas(export: str) -> Call:
    import pandas  # type: ignore[import-untyped]

    model = load(export)
    return lambda file: model.annotate_column(pandas.Series(_texts(file)))


def _rate(call: Call, file: Path) -> float | None:
    """The second of two calls on one sentence is the fixed cost, such as loading the model."""
    short = file.with_name("short.jsonl")
    short.write_text(json.dumps({"text": WARM_UP["text"]}) + "\n", encoding="utf-8")
    seconds = []
    for source in short, short, file:
        start = time.perf_counter()
        call(source)
        seconds.append(time.perf_counter() - start)
    return _words_a_second(_texts(file), seconds[2] - seconds[1])


def _bulk_rate(export: str, file: Path, workers: int) -> float | None:
    """Ray's start varies by more than the work takes, so this goes by when parts were written.

    The clock starts when each worker has written one, and so has loaded the model.
    """
    # As Ray would give each worker, if the variable were not set.
    os.environ["OMP_NUM_THREADS"] = "1"
    texts, folder = _texts(file), file.with_name("parts")
    size = math.ceil(len(texts) / (_PARTS_A_WORKER * workers))
    _command("bulk", export, file, "-o", folder, "--workers", workers, "--shard-size", size)
    written = [part.stat().st_mtime for part in sorted(folder.glob("part-*"))]
    start = max(written[:workers])
    later = [text for index, text in enumerate(texts) if written[index // size] > start]
    return _words_a_second(later, max(written) - start)


def _words_a_second(texts: list[str], seconds: float) -> float | None:
    """None if the input was too small to be told from start-up."""
    return round(sum(len(text.split()) for text in texts) / seconds, 1) if seconds > 0 else None


def main(name: str, export: str, file: str, cores: str) -> None:
    if name == "bulk":
        rate = _bulk_rate(export, Path(file), int(cores))
    else:
        calls = {"python": _python, "annotate": _annotate, "spacy": _spacy, "pandas": _pandas}
        rate = _rate(calls[name](export), Path(file))
    print(json.dumps(rate))


if __name__ == "__main__":
    main(*sys.argv[1:])
