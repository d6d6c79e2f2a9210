"""Train a config, or go on with its broken run, then score dev and test and record the result."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import recorded

from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_folder, atomic_output

_HEARTBEAT_SECONDS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--name", help="default: the config's name and the seed")
    parser.add_argument("--overrides", type=json.loads, default={}, help="as in allennlp train")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where the weights go")
    parser.add_argument("--results", type=Path, default=recorded.RESULTS)
    parser.add_argument("--dev-only", action="store_true", help="leave test unseen; record nothing")
    arguments = parser.parse_args()
    config = arguments.config
    profile = "thesis_" if config.parent.name == "thesis" else ""
    name = arguments.name or f"{profile}{config.stem}_seed{arguments.seed}"
    if (arguments.results / name).exists():
        sys.exit(f"{name} is already recorded")
    seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), arguments.seed)
    folder = arguments.runs / name
    try:
        training = _train(config, arguments.overrides | seeds, folder)
        if not arguments.dev_only:
            _record(folder, arguments.results / name, training)
    except (InputError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


def _allennlp(*arguments: str | Path) -> list[str]:
    plugin = ["--include-package", "negation_parsing", "--file-friendly-logging"]
    return [sys.executable, "-m", "allennlp", *map(str, arguments), *plugin]


def _train(config: Path, overrides: dict[str, Any], folder: Path) -> dict[str, Any]:
    """How the run in `folder` was trained. Its wall time adds up over kills and restarts."""
    log = folder.with_name(f"{folder.name}.json")
    if folder.exists() and not log.exists():
        raise InputError("this run was not started here, so its history is unknown", str(folder))
    if folder.exists():
        training = json.loads(log.read_text(encoding="utf-8"))
    else:
        training = {
            "config": config.as_posix(),
            "overrides": overrides,
            "commit": _commit(),
            "hardware": recorded.hardware(),
            "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
            "versions": {name: version(name) for name in ("allennlp", "torch", "transformers")},
            "wall_seconds": 0,
            "finished": False,
        }
    if (training["config"], training["overrides"]) != (config.as_posix(), overrides):
        raise InputError("this run has other settings; choose another --name", str(folder))
    command = _allennlp("train", config, "-s", folder, "--overrides", json.dumps(overrides))
    if not training["finished"]:
        resumable = any(folder.glob("training_state_*.th"))
        start = time.monotonic() - training["wall_seconds"]
        with subprocess.Popen(command + ["--recover" if resumable else "--force"]) as process:
            while process.returncode is None:
                try:
                    training["finished"] = process.wait(_HEARTBEAT_SECONDS) == 0
                except subprocess.TimeoutExpired:
                    continue
                finally:
                    training["wall_seconds"] = round(time.monotonic() - start)
                    with atomic_output(log) as stream:
                        json.dump(training, stream)
    if not training.pop("finished"):
        raise InputError("training failed; run this again to go on", str(folder))
    return training


def _commit() -> str:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def _record(folder: Path, results: Path, training: dict[str, Any]) -> None:
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    corpus = config["validation_data_path"].removesuffix("#dev")
    scores = {}
    for split in "dev", "test":
        metrics = folder / f"{split}_scores.json"
        outputs: list[str | Path] = ["--output-file", metrics]
        outputs += ["--predictions-output-file", folder / f"{split}_predictions.jsonl"]
        evaluate = _allennlp("evaluate", folder / "model.tar.gz", f"{corpus}#{split}", *outputs)
        subprocess.run(evaluate, check=True)
        scores[split] = json.loads(metrics.read_text(encoding="utf-8"))
        del scores[split]["loss"]
    predictions = read_corpus(folder / "test_predictions.jsonl").sentences
    run = {
        "format_version": recorded.FORMAT_VERSION,
        **training,
        "seed": config["random_seed"],
        "best_epoch": json.loads((folder / "metrics.json").read_bytes())["best_epoch"] + 1,
        "corpus": corpus,
        "phenomena": predictions[0].annotated,
        "test_tokens_sha256": recorded.fingerprint(predictions),
        **scores,
    }
    with atomic_folder(results) as staged:
        shutil.copy(folder / "config.json", staged)
        (staged / recorded.RUN_FILE).write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
        recorded.write_predictions(predictions, staged)


if __name__ == "__main__":
    main()
