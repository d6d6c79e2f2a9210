"""The format of a recorded run: `run.json`, `config.json` and stand-off test predictions."""

import hashlib
import json
import os
import platform
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from negation_parsing.annotation import NEGATION, ROLES, Negation, Piece, Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.scoring import thesis

RESULTS = Path(__file__).resolve().parent / "results"
FORMAT_VERSION = 1
RUN_FILE = "run.json"
PREDICTIONS_FILE = "test_predictions.jsonl"
_EXTENSIONS = {"avx2", "avx512f", "avx512_bf16", "avx512_vnni", "avx_vnni"}


def hardware() -> dict[str, Any]:
    cpu_info = Path("/proc/cpuinfo")
    description = cpu_info.read_text(encoding="utf-8") if cpu_info.exists() else ""
    name = re.search(r"model name\s*: (.*)", description)
    return {
        "processor": name[1] if name else platform.processor(),
        "cores": os.cpu_count(),
        "extensions": sorted(_EXTENSIONS & set(description.split())),
    }


def model_name(model: Path) -> str:
    """That of its run's or export's folder."""
    return (model if model.is_dir() else model.parent).resolve().name


def write_result(benchmark: str, measure: Callable[[], Any], record: bool = True) -> None:
    """As the benchmark's record, or else to standard output."""
    try:
        text = json.dumps(measure(), indent=1)
    except InputError as error:
        sys.exit(f"error: {error}")
    with atomic_output(RESULTS / f"{benchmark}.json" if record else "-") as stream:
        stream.write(text + "\n")


def read_run(folder: Path) -> dict[str, Any]:
    if not (folder / RUN_FILE).is_file():
        names = ", ".join(path.parent.name for path in sorted(RESULTS.glob(f"*/{RUN_FILE}")))
        raise InputError(f"no such recorded run; choose from {names}", folder.name)
    run = json.loads((folder / RUN_FILE).read_text(encoding="utf-8"))
    if run["format_version"] != FORMAT_VERSION:
        raise InputError(f"unknown format version {run['format_version']}", str(folder / RUN_FILE))
    return run


def fingerprint(sentences: Iterable[Sentence]) -> str:
    """Tells whether a corpus has the tokens that the predictions' positions refer to."""
    return hashlib.sha256(json.dumps([one.tokens for one in sentences]).encode()).hexdigest()


def predictions_file(label: str = "") -> str:
    return f"test_predictions.{label}.jsonl" if label else PREDICTIONS_FILE


def read_gold(corpus: str, reannotated: bool = False) -> list[Sentence]:
    sentences = _test_split(corpus)
    return list(map(reannotate, sentences)) if reannotated else sentences


@cache
def _test_split(corpus: str) -> list[Sentence]:
    return read_corpus(f"{corpus}#test").sentences


def write_predictions(predictions: Sequence[Sentence], path: Path) -> None:
    """A line for each instance. A piece is [token, start, end], so no corpus word is stored."""
    with atomic_output(path) as stream:
        for index, sentence in enumerate(predictions):
            for phenomenon in sentence.annotated:
                for one in sentence.instances(phenomenon):
                    line = {"sentence": index, "phenomenon": phenomenon}
                    for role in ROLES:
                        line[role] = [[p.token, p.start, p.end] for p in getattr(one, role)]
                    stream.write(json.dumps(line, separators=(",", ":")) + "\n")


def read_test(folder: Path, label: str = "") -> dict[str, Any]:
    """The corpus and scores of a run's own test, or of the other one with this label."""
    run = read_run(folder)
    others = run.get("other_tests", {})
    if label and label not in others:
        raise InputError(f"this run's other tests are: {', '.join(others) or 'none'}", folder.name)
    return others[label] if label else run


def read_predictions(folder: Path, phenomenon: str, label: str = "") -> list[Sentence]:
    """The test split with the run's predictions of `phenomenon` as its negations."""
    if phenomenon not in read_run(folder)["phenomena"]:
        raise InputError(f"this run did not predict {phenomenon}", folder.name)
    test = read_test(folder, label)
    corpus = read_gold(test["corpus"])
    if fingerprint(corpus) != test["test_tokens_sha256"]:
        raise InputError("this corpus's tokens are not those that the run saw", test["corpus"])
    found: list[list[Negation]] = [[] for _ in corpus]
    for text in (folder / predictions_file(label)).read_text(encoding="utf-8").splitlines():
        line = json.loads(text)
        if line["phenomenon"] == phenomenon:
            tokens = corpus[line["sentence"]].tokens
            cue, scope, event = (
                tuple(
                    Piece(token, tokens[token][start:end], start) for token, start, end in line[r]
                )
                for r in ROLES
            )
            found[line["sentence"]].append(Negation(cue, scope, event))
    return [one.with_annotation({"negation": own}) for one, own in zip(corpus, found, strict=True)]


def scores(
    gold: Sequence[Sentence], predictions: Sequence[Sentence], as_published: bool
) -> dict[str, float]:
    """The thesis's columns, for each phenomenon that was predicted."""
    columns: dict[str, float] = {}
    for name in predictions[0].annotated:
        counts = [
            thesis.sentence_counts(own.instances(name), found.instances(name), as_published)
            for own, found in zip(gold, predictions, strict=True)
        ]
        prefix = "" if name == NEGATION else f"{name}_"
        totals = [sum(column) for column in zip(*counts, strict=True)]
        columns |= {prefix + key: value for key, value in thesis.columns(totals).items()}
    return columns


def scores_as_published(folder: Path, label: str = "") -> dict[str, float]:
    """A record need not hold these. They then come from its predictions and the corpus."""
    test = read_test(folder, label)
    if "test_as_published" in test:
        return test["test_as_published"]
    gold = read_gold(test["corpus"], test.get("reannotated", False))
    return scores(gold, read_predictions(folder, NEGATION, label), as_published=True)
