"""Time `annotate` on an input and on ten times that, as many documents and as one long one."""

import argparse
import json
import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import recorded
from processes import Cost, cost_of, our_command

from negation_parsing.corpora import read_corpus
from negation_parsing.runtime.folder import is_export

FORMAT_VERSION = 1

_SAMPLE = recorded.RESULTS.parents[1] / "fixtures" / "sample"
_INPUTS = {"a document a sentence": "many.jsonl", "one document": "one.txt"}


def _cost(model: str, path: Path, texts: Iterable[str]) -> Cost:
    with path.open("w", encoding="utf-8") as stream:
        for text in texts:
            stream.write(f"{text} " if path.suffix == ".txt" else json.dumps({"text": text}) + "\n")
    return cost_of(our_command("annotate", model, path, "-o", f"{path}.out"))


def _sample(negation_every: int | None) -> list[str]:
    sentences = read_corpus(_SAMPLE).sentences
    if not negation_every:
        return [one.text for one in sentences]
    plain = cycle(one.text for one in sentences if not one.negations)
    negated = (one.text for one in sentences if one.negations)
    return [text for one in negated for text in (one, *islice(plain, negation_every - 1))]


def measure(model: str, sample: list[str], sentences: int, inputs: list[str]) -> dict[str, Any]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        startup = min(_cost(model, Path(folder, "one.txt"), sample[:1]).seconds for _ in range(2))
        for name in inputs:
            for count in sentences, 10 * sentences:
                texts = islice(cycle(sample), count)
                seconds, peak = _cost(model, Path(folder, _INPUTS[name]), texts)
                row = {"input": name, "sentences": count, "seconds": round(seconds - startup, 2)}
                rows.append({**row, "peak_megabytes": peak})
    return {
        "format_version": FORMAT_VERSION,
        "hardware": recorded.hardware(),
        "model": recorded.model_name(Path(model)),
        "startup_seconds": round(startup, 2),
        "rows": rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--sentences", type=int, default=1520, help="in the smaller input")
    parser.add_argument(
        "--negation-every",
        type=int,
        metavar="N",
        help="let one sentence in N hold a negation; in the sample most do",
    )
    parser.add_argument("--many-only", action="store_true", help="leave out the one long document")
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    inputs = list(_INPUTS)[: 1 if arguments.many_only else None]
    recorded.write_result(
        "export_scaling" if is_export(arguments.model) else "annotate_scaling",
        lambda: measure(
            arguments.model, _sample(arguments.negation_every), arguments.sentences, inputs
        ),
        arguments.record,
    )


if __name__ == "__main__":
    main()
