"""The job of one trial of syntactic pre-training."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import torch

from benchmarks.papers import syntax_trials
from benchmarks.papers.experiments import PARSERS
from benchmarks.results_folder import write_json
from benchmarks.training.jobs import Costs, Workspace, committed
from benchmarks.training.recording import dev_scores, evaluation_of
from negation_parsing import load
from negation_parsing.common.files import RUNS_VARIABLE, atomic_folder
from negation_parsing.models.archives.extraction import read_weights
from negation_parsing.training.recipes.runs import lock


@dataclass(frozen=True)
class SyntaxJob:
    """It sees only dev, and its record is one file."""

    trial: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.trial}_seed{self.seed}"

    @property
    def _record(self) -> str:
        return f"{syntax_trials.FOLDER}/{self.name}.json"

    @property
    def _parser(self) -> str:
        return f"{self.trial}_parser"

    def is_recorded(self, results: Path) -> bool:
        return (results / self._record).exists()

    def costs(self) -> Costs:
        run = committed(self._record)
        parser_seconds = run.get("pretraining", {}).get("wall_seconds")
        return {self.name: run.get("wall_seconds"), self._parser: parser_seconds}

    def run(self, workspace: Workspace) -> None:
        parser, start = workspace.weights / self._parser, f"{self._parser}_without_mix"
        with lock(parser):
            overrides = syntax_trials.TRIALS[self.trial].overrides
            pretraining = workspace.train(PARSERS[0], self._parser, 1, overrides)
            if not (workspace.weights / start).exists():
                _copy_without_mix(parser, workspace.weights / start)
        metrics = json.loads((parser / "metrics.json").read_bytes())
        pretraining["dev_las"] = metrics["best_validation_LAS"]

        overrides = {"model.start_from": f"${RUNS_VARIABLE}/{start}"}
        run = workspace.train(syntax_trials.WITH_SYNTAX.config, self.name, self.seed, overrides)
        folder = workspace.weights / self.name
        evaluation = evaluation_of(json.loads((folder / "config.json").read_bytes()), folder)
        run["pretraining"] = pretraining
        run["dev"] = dev_scores(load(folder, workspace.device), evaluation)
        write_json(run, "-" if workspace.dev_only else workspace.results / self._record)


def _copy_without_mix(parser: Path, copy: Path) -> None:
    weights = read_weights(parser / "best.th")
    kept = {name: each for name, each in weights.items() if not name.startswith("encoder.mix.")}
    with atomic_folder(copy) as staged:
        without_weights = shutil.ignore_patterns("*.th", "*.tar.gz")
        shutil.copytree(parser, staged, ignore=without_weights, dirs_exist_ok=True)
        torch.save(kept, staged / "best.th")
