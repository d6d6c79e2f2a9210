"""The job of one trial of syntactic pre-training."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.papers import syntax_trials
from benchmarks.papers.experiments import PARSERS
from benchmarks.results_folder import write_json
from benchmarks.training.jobs import Costs, Workspace, committed
from benchmarks.training.recording import dev_scores, evaluation_of
from negation_parsing import load
from negation_parsing.common.files import RUNS_VARIABLE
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
        parser = workspace.weights / self._parser
        with lock(parser):
            overrides = syntax_trials.TRIALS[self.trial].overrides
            pretraining = workspace.train(PARSERS[0], self._parser, 1, overrides)
        metrics = json.loads((parser / "metrics.json").read_bytes())
        pretraining["dev_las"] = metrics["best_validation_LAS"]

        overrides = {"model.start_from": f"${RUNS_VARIABLE}/{self._parser}"}
        run = workspace.train(syntax_trials.WITH_SYNTAX.config, self.name, self.seed, overrides)
        folder = workspace.weights / self.name
        evaluation = evaluation_of(json.loads((folder / "config.json").read_bytes()), folder)
        run["pretraining"] = pretraining
        run["dev"] = dev_scores(load(folder, workspace.device), evaluation)
        write_json(run, "-" if workspace.dev_only else workspace.results / self._record)
