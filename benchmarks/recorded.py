"""The format of a recorded run: `run.json`, `config.json` and stand-off test predictions."""

import hashlib
import json
import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import ROLES, Negation, Piece, Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError

RESULTS = Path(__file__).resolve().parent / "results"
FORMAT_VERSION = 1
RUN_FILE = "run.json"
PREDICTIONS_FILE = "test_predictions.jsonl"


def hardware() -> dict[str, Any]:
    cpu_info = Path("/proc/cpuinfo")
    description = cpu_info.read_text(encoding="utf-8") if cpu_info.exists() else ""
    name = re.search(r"model name\s*: (.*)", description)
    return {
        "processor": name[1] if name else platform.processor(),
        "cores": os.cpu_count(),
        "extensions": sorted({"avx2", "avx512f", "avx512_bf16"} & set(description.split())),
    }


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


def write_predictions(predictions: Sequence[Sentence], folder: Path) -> None:
    """A line for each instance. A piece is [token, start, end], so no corpus word is stored."""
    with (folder / PREDICTIONS_FILE).open("w", encoding="utf-8") as stream:
        for index, sentence in enumerate(predictions):
            for phenomenon in sentence.annotated:
                for one in sentence.instances(phenomenon):
                    line = {"sentence": index, "phenomenon": phenomenon}
                    for role in ROLES:
                        line[role] = [[p.token, p.start, p.end] for p in getattr(one, role)]
                    stream.write(json.dumps(line, separators=(",", ":")) + "\n")


def read_predictions(folder: Path, phenomenon: str) -> list[Sentence]:
    """The test split with the run's predictions of `phenomenon` as its negations."""
    run = read_run(folder)
    if phenomenon not in run["phenomena"]:
        raise InputError(f"this run did not predict {phenomenon}", folder.name)
    corpus = read_corpus(run["corpus"] + "#test")
    if fingerprint(corpus) != run["test_tokens_sha256"]:
        raise InputError("this corpus's tokens are not those that the run saw", corpus.name)
    found: list[list[Negation]] = [[] for _ in corpus]
    for text in (folder / PREDICTIONS_FILE).read_text(encoding="utf-8").splitlines():
        line = json.loads(text)
        if line["phenomenon"] == phenomenon:
            tokens = corpus.sentences[line["sentence"]].tokens
            cue, scope, event = (
                tuple(
                    Piece(token, tokens[token][start:end], start) for token, start, end in line[r]
                )
                for r in ROLES
            )
            found[line["sentence"]].append(Negation(cue, scope, event))
    return [one.with_annotation({"negation": own}) for one, own in zip(corpus, found, strict=True)]
