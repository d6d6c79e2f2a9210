"""Finding, writing and rescoring recorded runs. The package's scorer reads their predictions."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.evaluations import Evaluation
from benchmarks.results_folder import read_json, results_folder
from negation_parsing.annotation import NEGATION, ROLES, Sentence
from negation_parsing.common.files import atomic_output
from negation_parsing.corpora import Corpus
from negation_parsing.errors import InputError
from negation_parsing.scoring import flat, thesis
from negation_parsing.scoring.figures import add_up
from negation_parsing.scoring.recorded import RUN_FILE, RecordedTest


def all_runs() -> list[Path]:
    return sorted(path.parent for path in results_folder().glob(f"*/{RUN_FILE}"))


def read_run(folder: Path) -> dict[str, Any]:
    if not (folder / RUN_FILE).is_file():
        names = ", ".join(run.name for run in all_runs())
        raise InputError(f"no such recorded run; choose from {names}", folder.name)
    return read_json(folder / RUN_FILE)


def write_predictions(predictions: Sequence[Sentence], path: Path) -> None:
    """A line for each instance. A piece is [token, start, end], so no corpus word is stored."""
    with atomic_output(path) as stream:
        for index, sentence in enumerate(predictions):
            for phenomenon in sentence.annotated:
                for instance in sentence.instances(phenomenon):
                    line = {"sentence": index, "phenomenon": phenomenon}
                    for role in ROLES:
                        pieces = getattr(instance, role)
                        line[role] = [[piece.token, piece.start, piece.end] for piece in pieces]
                    stream.write(json.dumps(line, separators=(",", ":")) + "\n")


def read_test(folder: Path, label: str = "") -> dict[str, Any]:
    """The corpus and scores of a run's main test, or of its other test with this label."""
    run = read_run(folder)
    others = run.get("other_tests", {})
    if label and label not in others:
        raise InputError(f"this run's other tests are: {', '.join(others) or 'none'}", folder.name)
    return others[label] if label else run


def read_gold(folder: Path, label: str = "") -> list[Sentence]:
    test = read_test(folder, label)
    return Evaluation(test["corpus"], test.get("reannotated", False)).gold()


def read_all_predictions(folder: Path, label: str = "") -> list[Sentence]:
    """The test split, labelled with the run's predictions of every phenomenon."""
    gold = Corpus(f"{read_test(folder, label)['corpus']}#test", "", read_gold(folder, label))
    return RecordedTest.read(f"{folder}#{label}" if label else folder).predictions(gold).sentences


def read_predictions(folder: Path, phenomenon: str = NEGATION, label: str = "") -> list[Sentence]:
    """The test split with the run's predictions of `phenomenon` as its negations."""
    if phenomenon not in read_run(folder)["phenomena"]:
        raise InputError(f"this run did not predict {phenomenon}", folder.name)
    return [
        sentence.with_annotation({NEGATION: sentence.instances(phenomenon)})
        for sentence in read_all_predictions(folder, label)
    ]


def scores(
    gold: Sequence[Sentence], predictions: Sequence[Sentence], as_published: bool
) -> dict[str, float]:
    """The thesis's columns for each predicted phenomenon, and the flat F1s if gold has tags."""
    columns: dict[str, float] = {}
    for name in predictions[0].annotated:
        pairs = list(zip(gold, predictions, strict=True))
        counts = [
            thesis.sentence_counts(
                expected.instances(name), predicted.instances(name), as_published
            )
            for expected, predicted in pairs
        ]
        figures = thesis.columns(add_up(counts))
        if any(sentence.flat_spans is not None for sentence in gold):
            figures |= flat.columns(add_up(flat.sentence_counts(*pair, name) for pair in pairs))
        prefix = "" if name == NEGATION else f"{name}_"
        columns |= {prefix + key: value for key, value in figures.items()}
    return columns


def scores_as_published(folder: Path, label: str = "") -> dict[str, float]:
    """A record need not hold these. They then come from its predictions and the corpus."""
    test = read_test(folder, label)
    if "test_as_published" in test:
        return test["test_as_published"]
    predictions = read_predictions(folder, label=label)
    return scores(read_gold(folder, label), predictions, as_published=True)
