"""A job trains one model and records it. This is the kind that trains a config as it stands."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from benchmarks.evaluations import Evaluation
from benchmarks.papers import best_system
from benchmarks.papers.experiments import PARSERS, run_name
from benchmarks.recorded_runs import read_run
from benchmarks.results_folder import COMMITTED_RESULTS, read_json
from benchmarks.training.recording import add_tests, dev_scores, evaluation_of, record_run
from benchmarks.training.self_training import count_pseudo_labelled, provide_pseudo_labelled_text
from negation_parsing import InputError, load
from negation_parsing.common.files import RUNS_VARIABLE
from negation_parsing.scoring.recorded import RUN_FILE
from negation_parsing.training.recipes import runs

Overrides = dict[str, Any]
# By the name of a run, the seconds that it took when it was recorded, or None if it never was.
Costs = dict[str, int | None]


@dataclass(frozen=True)
class Workspace:
    """Where weights and records go, and the settings that every job shares."""

    weights: Path
    results: Path
    overrides: Overrides = field(default_factory=dict)
    cuda_device: int | None = None
    dev_only: bool = False
    text: Path | None = None

    @property
    def device(self) -> str:
        return "cpu" if self.cuda_device in (None, -1) else f"cuda:{self.cuda_device}"

    def train(
        self, config: Path, name: str, seed: int, overrides: Overrides | None = None
    ) -> dict[str, Any]:
        """Train, go on or find the work done, and say how the run was trained."""
        if not (self.weights / name).exists():
            provide_pseudo_labelled_text(config, self.text, self.weights)
        settings = (overrides or {}) | self.overrides
        if self.cuda_device is not None:
            settings[runs.DEVICE_KEY] = self.cuda_device
        training = runs.train(config, runs.seeded(settings, seed), self.weights / name)
        count = count_pseudo_labelled(config, self.weights)
        return training | {"taught_sentences": count} if count else training


class Job(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def seed(self) -> int: ...

    def is_recorded(self, results: Path) -> bool: ...

    def costs(self) -> Costs:
        """Of this run, and of those that it starts from."""

    def run(self, workspace: Workspace) -> None: ...


def committed(path: str) -> dict[str, Any]:
    """The committed record at `path`, or an empty one."""
    file = COMMITTED_RESULTS / path
    return read_json(file) if file.is_file() else {}


def pretraining_seconds(config: Path) -> int | None:
    """A pre-training is recorded inside the runs that start from it."""
    files = (*COMMITTED_RESULTS.glob(f"*/{RUN_FILE}"), *COMMITTED_RESULTS.glob("candidates/*.json"))
    for file in sorted(files):
        pretraining = read_json(file).get("pretraining", {})
        if pretraining.get("config") == config.as_posix():
            return pretraining["wall_seconds"]
    return None


@dataclass(frozen=True)
class ConfigJob:
    config: Path
    seed: int
    name: str
    other_tests: Mapping[str, Evaluation] = field(default_factory=dict)

    def is_recorded(self, results: Path) -> bool:
        record = results / self.name
        return record.exists() and not self._missing_tests(record)

    def costs(self) -> Costs:
        costs = {self.name: committed(f"{self.name}/{RUN_FILE}").get("wall_seconds")}
        for config in starts_from(self.config):
            name = run_name(config, 1)
            if config in PARSERS:
                costs[name] = committed(f"{name}/{RUN_FILE}").get("wall_seconds")
            else:
                costs[name] = pretraining_seconds(config)
        return costs

    def run(self, workspace: Workspace) -> None:
        folder, record = workspace.weights / self.name, workspace.results / self.name
        if workspace.dev_only or not record.exists():
            for config in starts_from(self.config):
                _provide(config, workspace)
            training = workspace.train(self.config, self.name, self.seed)
            if workspace.dev_only:
                print(self.name, json.dumps(_dev_scores(folder, workspace.device)), flush=True)
                return
            record_run(folder, record, training, workspace.device)
        if tests := self._missing_tests(record):
            if not (folder / "model.tar.gz").exists():
                raise InputError(
                    f"its weights are gone, and it lacks the tests {', '.join(tests)}; delete "
                    "this record to run it anew",
                    str(record),
                )
            add_tests(folder, record, tests, workspace.device)

    def _missing_tests(self, record: Path) -> dict[str, Evaluation]:
        done = read_run(record).get("other_tests", {})
        return {label: test for label, test in self.other_tests.items() if label not in done}


def starts_from(config: Path) -> list[Path]:
    """The configs of the UD parser or the pre-training whose archive `config` names."""
    settings = runs.evaluated(config)
    known = (*PARSERS, *map(best_system.config_of, best_system.PRETRAININGS))
    return [earlier for earlier in known if f"${RUNS_VARIABLE}/{run_name(earlier, 1)}/" in settings]


def _provide(config: Path, workspace: Workspace) -> None:
    """Train what another run starts from. If only its record is left, that record stays."""
    name = run_name(config, 1)
    folder, record = workspace.weights / name, workspace.results / name
    with runs.lock(folder):
        if (folder / "model.tar.gz").exists() and not runs.log_of(folder).exists():
            return  # The user trained it with `allennlp train`.
        training = workspace.train(config, name, seed=1)
        if config in PARSERS and not record.exists() and not workspace.dev_only:
            record_run(folder, record, training)


def _dev_scores(folder: Path, device: str) -> dict[str, float]:
    config = json.loads((folder / "config.json").read_bytes())
    if config["model"]["type"] == "ud_parser":
        metrics = json.loads((folder / "metrics.json").read_bytes())
        return {name: metrics[f"best_validation_{name}"] for name in ("UAS", "LAS")}
    return dev_scores(load(folder, device), evaluation_of(config, folder))
