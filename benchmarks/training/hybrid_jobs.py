"""The jobs of the best system, of the candidates for it, and of its ablation."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks import recorded_runs
from benchmarks.papers import best_system, candidates
from benchmarks.papers.experiments import run_name
from benchmarks.results_folder import write_json
from benchmarks.training.jobs import (
    Costs,
    Overrides,
    Workspace,
    committed,
    pretraining_seconds,
    starts_from,
)
from benchmarks.training.recording import predict, record_test
from negation_parsing import Annotator, InputError, load
from negation_parsing.common.files import RUNS_VARIABLE, atomic_output
from negation_parsing.scoring.recorded import RUN_FILE
from negation_parsing.training.recipes.runs import lock


@dataclass(frozen=True)
class BestJob:
    """One fine-tuning. Each row that it is scored on gets a record."""

    stage: str
    seed: int

    @property
    def name(self) -> str:
        return run_name(self._config, self.seed)

    @property
    def _config(self) -> Path:
        return best_system.config_of(self.stage)

    @property
    def _rows(self) -> dict[str, best_system.Task]:
        """By the name of its record."""
        rows = best_system.rows_of(self.stage)
        return {f"best_{name}_seed{self.seed}": row for name, row in rows.items()}

    def is_recorded(self, results: Path) -> bool:
        return all((results / record).exists() for record in self._rows)

    def costs(self) -> Costs:
        run = committed(f"{next(iter(self._rows))}/{RUN_FILE}")
        return {self.name: run.get("wall_seconds")} | _pretraining_costs(self._config)

    def run(self, workspace: Workspace) -> None:
        folder = workspace.weights / self.name
        partly_recorded = any((workspace.results / record).exists() for record in self._rows)
        if partly_recorded and not folder.exists() and not workspace.dev_only:
            raise InputError(
                "these weights are gone, and only some of their rows are recorded; delete those "
                "records to run them all anew",
                str(folder),
            )
        training = train_stages(workspace, self._config, self.seed)
        model = load(folder, workspace.device)
        config = (folder / "config.json").read_text(encoding="utf-8")
        # The best system keeps the last epoch.
        epochs = json.loads(config)["trainer"]["num_epochs"]
        for record, row in self._rows.items():
            dev = _dev_scores(model, row)
            if workspace.dev_only:
                print(record, json.dumps(dev), flush=True)
            elif not (workspace.results / record).exists():
                run = {**training, "seed": self.seed, "best_epoch": epochs, **dev}
                record_test(model, row.evaluation, run, config, workspace.results / record)


@dataclass(frozen=True)
class CandidateJob:
    """One candidate on one corpus. It sees only dev, and its record is one file."""

    stage: str
    candidate: str
    seed: int

    @property
    def name(self) -> str:
        return run_name(self._config, self.seed)

    @property
    def _config(self) -> Path:
        return candidates.config_of(self.stage, self.candidate)

    @property
    def _record(self) -> str:
        return f"{candidates.FOLDER}/{self.stage}_{self.candidate}_seed{self.seed}.json"

    def is_recorded(self, results: Path) -> bool:
        return (results / self._record).exists()

    def costs(self) -> Costs:
        seconds = committed(self._record).get("wall_seconds")
        return {self.name: seconds} | _pretraining_costs(self._config)

    def run(self, workspace: Workspace) -> None:
        run = train_stages(workspace, self._config, self.seed)
        folder = workspace.weights / self.name
        model = load(folder, workspace.device)
        run["settings"] = json.loads((folder / "config.json").read_bytes())
        rows = best_system.rows_of(self.stage)
        run["rows"] = {name: _dev_scores(model, row) for name, row in rows.items()}
        write_json(run, "-" if workspace.dev_only else workspace.results / self._record)


@dataclass(frozen=True)
class AblationJob:
    """One step of the ablation on one corpus. It sees only dev, and its record is one file."""

    step: str
    part: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.step}_{self.part}_seed{self.seed}"

    @property
    def _record(self) -> str:
        return f"ablation/{self.name}.json"

    @property
    def _pretraining(self) -> str:
        return f"{self.step}_{best_system.PRETRAINING}_seed1"

    def is_recorded(self, results: Path) -> bool:
        return (results / self._record).exists()

    def costs(self) -> Costs:
        run = committed(self._record)
        costs = {self.name: run.get("wall_seconds")}
        if best_system.ABLATION[self.step].pretraining is not None:
            costs[self._pretraining] = run.get("pretraining", {}).get("wall_seconds")
        return costs

    def run(self, workspace: Workspace) -> None:
        step = best_system.ABLATION[self.step]
        rows = step.parts[self.part]
        first_row = next(iter(rows.values()))
        overrides, run = dict(step.fine_tuning), {}
        if step.single_corpus:
            overrides["train_data_path"] = f"{first_row.evaluation.corpus}#train"
        if step.pretraining is None:
            overrides["model.start_from"] = None
            overrides["trainer.num_epochs"] = best_system.EPOCHS_WITHOUT_PRETRAINING[self.part]
        else:
            run["pretraining"] = _pretrain(
                workspace,
                best_system.config_of(best_system.PRETRAINING),
                self._pretraining,
                step.pretraining,
            )
            overrides["model.start_from"] = f"${RUNS_VARIABLE}/{self._pretraining}/model.tar.gz"
        config = candidates.config_of(first_row.fine_tuning, candidates.PRETRAINED)
        run |= workspace.train(config, self.name, self.seed, overrides)
        model = load(workspace.weights / self.name, workspace.device)
        run["rows"] = {name: _dev_scores(model, row) for name, row in rows.items()}
        write_json(run, "-" if workspace.dev_only else workspace.results / self._record)


def train_stages(workspace: Workspace, config: Path, seed: int) -> dict[str, Any]:
    """Train `config`, after the pre-training that it starts from, and say how both were trained."""
    name = run_name(config, seed)
    folder = workspace.weights / name
    # This note lets the pre-training's folder be deleted once fine-tuning has ended.
    note = folder.with_suffix(".pretraining.json")
    if not (note.exists() and (folder / "model.tar.gz").exists()):
        for earlier in starts_from(config):
            pretraining = _pretrain(workspace, earlier, run_name(earlier, 1), {})
            with atomic_output(note) as stream:
                json.dump(pretraining, stream)
    training = workspace.train(config, name, seed)
    return training | {"pretraining": json.loads(note.read_bytes())} if note.exists() else training


def _pretraining_costs(config: Path) -> Costs:
    return {run_name(earlier, 1): pretraining_seconds(earlier) for earlier in starts_from(config)}


def _pretrain(
    workspace: Workspace, config: Path, name: str, overrides: Overrides
) -> dict[str, Any]:
    """Train the pre-training that all seeds share, and say how it was trained."""
    folder = workspace.weights / name
    with lock(folder):
        training = workspace.train(config, name, 1, overrides)
    return training | {"settings": json.loads((folder / "config.json").read_bytes())}


def _dev_scores(model: Annotator, row: best_system.Task) -> dict[str, Any]:
    gold, predictions = row.evaluation.gold("dev"), predict(model, row.evaluation, "dev")
    return {
        "dev": recorded_runs.scores(gold, predictions, as_published=False),
        "dev_measure": row.measure.f1(gold, predictions),
    }
