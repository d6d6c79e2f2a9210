"""The job that measures what English labels teach about another language."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.papers import languages
from benchmarks.results_folder import write_json
from benchmarks.training.jobs import Costs, Workspace, committed
from benchmarks.training.recording import dev_scores
from negation_parsing import load


@dataclass(frozen=True)
class TransferJob:
    """One config with one encoder. It sees only dev, and its record is one file."""

    encoder: str
    config: str
    seed: int

    @property
    def name(self) -> str:
        return f"transfer_{self.encoder}_{self.config}_seed{self.seed}"

    @property
    def _record(self) -> str:
        return f"transfer/{self.name}.json"

    def is_recorded(self, results: Path) -> bool:
        return (results / self._record).exists()

    def costs(self) -> Costs:
        return {self.name: committed(self._record).get("wall_seconds")}

    def run(self, workspace: Workspace) -> None:
        _, overrides = languages.ENCODERS[self.encoder]
        run = workspace.train(languages.config_of(self.config), self.name, self.seed, overrides)
        folder = workspace.weights / self.name
        model = load(folder, workspace.device)
        run["settings"] = json.loads((folder / "config.json").read_bytes())
        run["dev"] = {
            name: dev_scores(model, languages.BENCHMARKS[name].evaluation)
            for name in languages.TRANSFERS[self.config]
        }
        write_json(run, "-" if workspace.dev_only else workspace.results / self._record)
