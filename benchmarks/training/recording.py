"""Scoring a finished run on test data, once, and writing its record."""

import json
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import recorded_runs
from benchmarks.evaluations import Evaluation
from benchmarks.results_folder import write_json
from negation_parsing import Annotator, InputError, Sentence, load
from negation_parsing.annotation import NEGATION
from negation_parsing.common.files import atomic_folder
from negation_parsing.scoring.flat import without_overlaps
from negation_parsing.scoring.recorded import RUN_FILE, fingerprint, predictions_file
from negation_parsing.training.recipes.runs import allennlp


def record_run(folder: Path, record: Path, training: dict[str, Any], device: str = "cpu") -> None:
    """Record the run in `folder`, on the corpus that its config names."""
    config = _read(folder / "config.json")
    evaluation = evaluation_of(config, folder)
    run = {**training, "seed": config["random_seed"], **_epochs(config, folder)}
    if config["model"]["type"] == "ud_parser":
        test = _attachment_scores(folder, evaluation.corpus)
        run |= {"corpus": evaluation.corpus, "phenomena": [], "test": test}
        with atomic_folder(record) as staged:
            shutil.copy(folder / "config.json", staged)
            write_json(run, staged / RUN_FILE)
        return
    model = load(folder, device)
    if "dev" not in run:
        run["dev"] = dev_scores(model, evaluation)
    record_test(model, evaluation, run, (folder / "config.json").read_text("utf-8"), record)


def record_test(
    model: Annotator, evaluation: Evaluation, run: dict[str, Any], config: str, record: Path
) -> None:
    """Score `model` on test, and write that with `run` and a config's text to a folder."""
    with atomic_folder(record) as staged:
        phenomena = _scored_phenomena(model, evaluation.gold())
        test = _test(model, evaluation, staged / predictions_file())
        (staged / "config.json").write_text(config, encoding="utf-8")
        write_json({**run, "phenomena": phenomena, **test}, staged / RUN_FILE)


def add_tests(
    folder: Path, record: Path, tests: Mapping[str, Evaluation], device: str = "cpu"
) -> None:
    """Score the run in `folder` on `tests` too, and add them to its record."""
    model = load(folder, device)
    run = recorded_runs.read_run(record)
    for label, evaluation in tests.items():
        scored = _test(model, evaluation, record / predictions_file(label))
        run.setdefault("other_tests", {})[label] = scored
        write_json(run, record / RUN_FILE)


def evaluation_of(config: Mapping[str, Any], folder: Path) -> Evaluation:
    """The corpus that a config validates on or, as the hybrid's do not validate, trains on."""
    paths = config.get("validation_data_path") or config["train_data_path"]
    corpus, _, split = (paths if isinstance(paths, str) else paths[0]).partition("#")
    if split not in ("train", "dev"):
        raise InputError(
            f"this run is trained, but cannot be tested: {corpus} is not named as CORPUS#train "
            "or CORPUS#dev",
            str(folder),
        )
    model = config["model"]
    gold_cues = model.get("gold_cues", model["type"] == "negbert_scopes")
    return Evaluation(corpus, config["dataset_reader"].get("reannotated", False), gold_cues)


def dev_scores(model: Annotator, evaluation: Evaluation) -> dict[str, float]:
    predictions = predict(model, evaluation, "dev")
    return recorded_runs.scores(evaluation.gold("dev"), predictions, as_published=False)


def predict(model: Annotator, evaluation: Evaluation, split: str) -> list[Sentence]:
    """The model's answers, less what the corpus does not mark: it is not wrong to find that."""
    gold = evaluation.gold(split)
    phenomena = _scored_phenomena(model, gold)
    marks_events = any(negation.event for sentence in gold for negation in sentence.negations)
    predictions = []
    for answer in model.annotate_sentences(gold, evaluation.gold_cues):
        instances = {name: answer.instances(name) for name in phenomena}
        if NEGATION in instances and not marks_events:
            instances[NEGATION] = tuple(
                replace(negation, event=()) for negation in instances[NEGATION]
            )
        predictions.append(answer.with_annotation(instances))
    # One phenomenon's scopes can swallow another's cues, which a *SEM file of either cannot show.
    if gold[0].flat_spans is not None:
        return [without_overlaps(sentence, phenomena) for sentence in predictions]
    return predictions


def _scored_phenomena(model: Annotator, gold: list[Sentence]) -> list[str]:
    return [name for name in model.phenomena if name in gold[0].annotated]


def _test(model: Annotator, evaluation: Evaluation, output: Path) -> dict[str, Any]:
    gold, predictions = evaluation.gold(), predict(model, evaluation, "test")
    recorded_runs.write_predictions(predictions, output)
    return {
        **evaluation._asdict(),
        "test_tokens_sha256": fingerprint(gold),
        "test": recorded_runs.scores(gold, predictions, as_published=False),
        "test_as_published": recorded_runs.scores(gold, predictions, as_published=True),
    }


def _epochs(config: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The epoch that was kept, and the dev scores that chose it, if the run validated."""
    if not config.get("validation_data_path"):
        return {"best_epoch": config["trainer"]["num_epochs"]}
    metrics = _read(folder / "metrics.json")
    # A run that was killed while archiving has no last epoch in its metrics.
    numbers = [int(path.stem.rpartition("_")[2]) for path in folder.glob("metrics_epoch_*.json")]
    files = [
        folder / f"metrics_epoch_{epoch}.json" for epoch in range(max(numbers, default=-1) + 1)
    ]
    epochs = {
        "best_epoch": metrics["best_epoch"] + 1,
        "dev": _scores_in(metrics, "best_validation_"),
        "dev_by_epoch": [_validation_metric(config, file) for file in files],
    }
    if "training_syntax_f1" in metrics:
        epochs["training_syntax_f1"] = metrics["training_syntax_f1"]
    return epochs


def _validation_metric(config: Mapping[str, Any], metrics_file: Path) -> float | None:
    """The dev figure that chooses the epoch. A kill can cost an epoch its file."""
    if not metrics_file.exists():
        return None
    names = config["trainer"].get("validation_metric", "-loss")
    signed_name = names if isinstance(names, str) else names[0]
    return _read(metrics_file)[f"validation_{signed_name[1:]}"]


def _attachment_scores(folder: Path, treebank: str) -> dict[str, float]:
    output = folder / "test_scores.json"
    archive = folder / "model.tar.gz"
    command = allennlp("evaluate", archive, f"{treebank}#test", "--output-file", output)
    subprocess.run(command, check=True)
    return _scores_in(_read(output))


def _scores_in(metrics: Mapping[str, Any], prefix: str = "") -> dict[str, float]:
    return {
        key.removeprefix(prefix): value
        for key, value in metrics.items()
        if key.startswith(prefix) and not key.endswith("loss")
    }


def _read(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())
