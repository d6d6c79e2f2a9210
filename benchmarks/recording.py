"""Scoring a finished run on test data, once, and writing its record."""

import json
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import recorded
from experiment_sets import Evaluation
from recipe import Row

import negation_parsing
from negation_parsing.annotation import Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.files import atomic_folder, atomic_output
from negation_parsing.recipes.runs import allennlp

_BEST = "best_validation_"


def record(folder: Path, results: Path, training: dict[str, Any], device: str = "cpu") -> None:
    config = json.loads((folder / "config.json").read_bytes())
    metrics = json.loads((folder / "metrics.json").read_bytes())
    corpus = config["validation_data_path"].removesuffix("#dev")
    # A run that was killed while archiving has no last epoch in its metrics.
    numbered = (int(path.stem.rpartition("_")[2]) for path in folder.glob("metrics_epoch_*.json"))
    epochs = range(max(numbered, default=-1) + 1)
    run = {
        "format_version": recorded.FORMAT_VERSION,
        **training,
        "seed": config["random_seed"],
        "best_epoch": metrics["best_epoch"] + 1,
        "dev": _scores_in(metrics, _BEST),
        "dev_by_epoch": [_chosen_on(config, folder / f"metrics_epoch_{n}.json") for n in epochs],
    }
    if "training_syntax_f1" in metrics:
        run["training_syntax_f1"] = metrics["training_syntax_f1"]
    with atomic_folder(results) as staged:
        if config["model"]["type"] == "ud_parser":
            run |= {"corpus": corpus, "phenomena": [], "test": _attachment_scores(folder, corpus)}
        else:
            model = negation_parsing.load(folder, device)
            own = Evaluation(
                corpus,
                config["dataset_reader"].get("reannotated", False),
                config["model"].get("gold_cues", config["model"]["type"] == "negbert_scopes"),
            )
            run["phenomena"] = model.phenomena
            run |= _test(model, own, staged / recorded.predictions_file())
        shutil.copy(folder / "config.json", staged)
        _write_run(run, staged)


def add_tests(
    folder: Path, results: Path, tests: Mapping[str, Evaluation], device: str = "cpu"
) -> None:
    """Score the run in `folder` on `tests` too, and add them to its record."""
    model = negation_parsing.load(folder, device)
    run = recorded.read_run(results)
    for label, test in tests.items():
        scored = _test(model, test, results / recorded.predictions_file(label))
        run.setdefault("other_tests", {})[label] = scored
        _write_run(run, results)


def record_row(
    model: negation_parsing.Annotator,
    folder: Path,
    results: Path,
    training: dict[str, Any],
    row: Row,
) -> None:
    """Record a run that kept its last epoch, as if `row` were its only evaluation."""
    config = json.loads((folder / "config.json").read_bytes())
    run = {
        "format_version": recorded.FORMAT_VERSION,
        **training,
        "seed": config["random_seed"],
        "best_epoch": config["trainer"]["num_epochs"],
        **dev_scores(model, row),
        "phenomena": model.phenomena,
    }
    with atomic_folder(results) as staged:
        run |= _test(model, row.evaluation, staged / recorded.predictions_file())
        shutil.copy(folder / "config.json", staged)
        _write_run(run, staged)


def dev_scores(model: negation_parsing.Annotator, row: Row) -> dict[str, Any]:
    gold = read_corpus(f"{row.evaluation.corpus}#dev").sentences
    predictions = predict(model, gold, row.evaluation.gold_cues)
    return {
        "dev": recorded.scores(gold, predictions, as_published=False),
        "dev_measure": row.measure.f1(gold, predictions),
    }


def predict(
    model: negation_parsing.Annotator, gold: Sequence[Sentence], gold_cues: bool
) -> list[Sentence]:
    predictions = list(model.annotate_sentences(gold, gold_cues))
    if any(one.event for sentence in gold for one in sentence.negations):
        return predictions
    # The corpus does not mark events, so a model from another is not wrong to find them.
    return [
        replace(own, negations=tuple(replace(one, event=()) for one in own.negations))
        for own in predictions
    ]


def _test(model: negation_parsing.Annotator, test: Evaluation, output: Path) -> dict[str, Any]:
    gold = recorded.read_gold(test.corpus, test.reannotated)
    predictions = predict(model, gold, test.gold_cues)
    recorded.write_predictions(predictions, output)
    return {
        **test._asdict(),
        "test_tokens_sha256": recorded.fingerprint(gold),
        "test": recorded.scores(gold, predictions, as_published=False),
        "test_as_published": recorded.scores(gold, predictions, as_published=True),
    }


def _attachment_scores(folder: Path, treebank: str) -> dict[str, float]:
    output = folder / "test_scores.json"
    archive = folder / "model.tar.gz"
    command = allennlp("evaluate", archive, f"{treebank}#test", "--output-file", output)
    subprocess.run(command, check=True)
    return _scores_in(json.loads(output.read_bytes()))


def _scores_in(metrics: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    return {
        key.removeprefix(prefix): value
        for key, value in metrics.items()
        if key.startswith(prefix) and not key.endswith("loss")
    }


def _chosen_on(config: Mapping[str, Any], metrics_file: Path) -> float | None:
    """The dev figure that chooses the epoch. A kill can cost an epoch its file."""
    names = config["trainer"]["validation_metric"]
    name = (names if isinstance(names, str) else names[0])[1:]
    if not metrics_file.exists():
        return None
    return json.loads(metrics_file.read_bytes())[f"validation_{name}"]


def _write_run(run: Mapping[str, Any], folder: Path) -> None:
    with atomic_output(folder / recorded.RUN_FILE) as stream:
        stream.write(json.dumps(run, indent=2) + "\n")
