"""A recorded run: a folder with ``run.json`` and test predictions, as positions without words."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from negation_parsing.annotation import ROLES, TARGET, Negation, Part, Piece, Sentence
from negation_parsing.common.files import expand_folders, read_text, split_lines
from negation_parsing.corpora import Corpus, read_corpus
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.errors import InputError

FORMAT_VERSION = 1
RUN_FILE = "run.json"

_DAMAGE = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def fingerprint(sentences: Iterable[Sentence]) -> str:
    """A hash of the tokens, which tells whether recorded positions refer to this corpus."""
    tokens = [sentence.tokens for sentence in sentences]
    return hashlib.sha256(json.dumps(tokens).encode()).hexdigest()


def predictions_file(label: str = "") -> str:
    return f"test_predictions.{label}.jsonl" if label else "test_predictions.jsonl"


def is_recorded_run(name: object) -> bool:
    """Whether `name` is a run's folder. ``#LABEL`` after it picks one of the run's other tests."""
    if not isinstance(name, str | os.PathLike):
        return False
    folder, _ = _parse_name(name)
    # A brat document can be called "run" too.
    return os.path.isfile(folder / RUN_FILE) and not os.path.exists(folder / "run.ann")


def _parse_name(name: str | os.PathLike[str]) -> tuple[Path, str]:
    text = expand_folders(os.fspath(name))
    if "#" not in text or os.path.exists(text):
        return Path(text), ""
    folder, _, label = text.rpartition("#")
    return Path(folder), label


@dataclass(frozen=True)
class RecordedTest:
    """One test of a run. With `gold_cues`, the model was given the cues and found only the rest."""

    name: str
    corpus: str
    reannotated: bool
    gold_cues: bool
    phenomena: tuple[str, ...]
    tokens_sha256: str
    predictions_path: Path

    @classmethod
    def read(cls, name: str | os.PathLike[str]) -> "RecordedTest":
        folder, label = _parse_name(name)
        location = str(folder / RUN_FILE)
        text = read_text(folder / RUN_FILE)
        try:
            run = json.loads(text)
            test = _chosen_test(run, label)
            return cls(
                os.fspath(name),
                str(test["corpus"]),
                bool(test.get("reannotated")),
                bool(test.get("gold_cues")),
                tuple(map(str, run["phenomena"])),
                str(test["test_tokens_sha256"]),
                folder / predictions_file(label),
            )
        except InputError as error:
            raise error.at(location) from None
        except _DAMAGE as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"this is no record of a run: {cause}", location) from None

    def gold(self) -> Corpus:
        """The test split that the run was scored on."""
        corpus = read_corpus(f"{self.corpus}#test")
        if self.reannotated:
            return replace(corpus, sentences=list(map(reannotate, corpus)))
        return corpus

    def predictions(self, gold: Corpus) -> Corpus:
        """The sentences of `gold`, with the run's predictions in place of their annotation."""
        if fingerprint(gold) != self.tokens_sha256:
            raise InputError(
                f"{gold.name} does not have the tokens that this run saw in {self.corpus}#test",
                self.name,
            )
        predicted: list[dict[str, list[Negation]]] = [
            {name: [] for name in self.phenomena} for _ in gold
        ]
        for number, line in enumerate(split_lines(read_text(self.predictions_path)), 1):
            if not line.strip():
                continue
            try:
                entry = json.loads(line)
                index = _index(entry["sentence"])
                instance = _instance(entry, gold.sentences[index].tokens)
                predicted[index][entry["phenomenon"]].append(instance)
            except _DAMAGE:
                raise InputError(
                    "expected a prediction: a sentence's number, one of the run's phenomena, and "
                    "a cue, scope and event as [token, start, end] within that sentence",
                    f"{self.predictions_path}:{number}",
                ) from None
        sentences = list(map(Sentence.with_annotation, gold, predicted))
        return Corpus(
            self.name, "", sentences, ends_without_blank_line=gold.ends_without_blank_line
        )


def _chosen_test(run: dict[str, Any], label: str) -> dict[str, Any]:
    if (version := run["format_version"]) != FORMAT_VERSION:
        raise InputError(f"format version {version!r} is unknown here; upgrade negation_parsing")
    if not run["phenomena"]:
        raise InputError("this run predicted no phenomenon, so there is nothing to score")
    tests = {"": run, **run.get("other_tests", {})}
    if label not in tests:
        others = ", ".join(filter(None, tests)) or "none"
        raise InputError(f"unknown test {label!r}; this run's other tests are: {others}")
    return tests[label]


def _index(value: Any) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(value)
    return value


def _instance(entry: dict[str, Any], tokens: tuple[str, ...]) -> Negation:
    cue, scope, event = (_part(entry[role], tokens) for role in ROLES)
    if not cue:
        raise ValueError(entry)
    target = None if entry.get(TARGET) is None else _part(entry[TARGET], tokens)
    return Negation(cue, scope, event, target=target)


def _part(positions: Iterable[list[int]], tokens: tuple[str, ...]) -> Part:
    pieces = []
    for token, start, end in positions:
        word = tokens[_index(token)]
        if not 0 <= start < end <= len(word):
            raise ValueError(positions)
        pieces.append(Piece(token, word[start:end], start))
    return tuple(pieces)
