"""Train and record the best recipe, or its ablation. Skip what is recorded; resume the rest.

Several of these may run at once on one --runs folder; each takes the next free run.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import recipe
import recorded
import runner_options
from filelock import Timeout
from recording import dev_scores, record_row
from training_runs import DEVICE_KEY, lock, seeded, train

import negation_parsing
from negation_parsing.errors import InputError
from negation_parsing.files import RUNS_VARIABLE, atomic_output

Overrides = dict[str, Any]


def pretrained(runs: Path, overrides: Overrides, prefix: str = "hybrid") -> dict[str, Any]:
    """How the pre-training that all seeds share was trained, once it is."""
    folder = runs / f"{prefix}_{recipe.PRETRAINING}_seed1"
    with lock(folder):
        training = train(recipe.config_of(recipe.PRETRAINING), seeded(overrides, 1), folder)
    return training | {"settings": json.loads((folder / "config.json").read_bytes())}


def fine_tuned(runs: Path, stage: str, seed: int, overrides: Overrides) -> tuple[Path, Overrides]:
    """The folder of one of the recipe's models, and how it was trained."""
    earlier = pretrained(runs, overrides)
    folder = recipe.folder_of(runs, stage, seed)
    training = train(recipe.config_of(stage), seeded(overrides, seed), folder)
    return folder, training | {"pretraining": earlier}


def _record(stage: str, seed: int, arguments: argparse.Namespace) -> None:
    folder, training = fine_tuned(arguments.runs, stage, seed, arguments.overrides)
    model = negation_parsing.load(folder, arguments.device)
    for name, row in recipe.rows_of(stage).items():
        if arguments.dev_only:
            print(name, seed, json.dumps(dev_scores(model, row)), flush=True)
        elif not (results := arguments.results / f"best_{name}_seed{seed}").exists():
            record_row(model, folder, results, training, row)


def _ablate(rung: str, stage: str, seed: int, output: Path, arguments: argparse.Namespace) -> None:
    _, overrides, pretraining = recipe.LADDER[rung]
    run: dict[str, Any] = {"format_version": recorded.FORMAT_VERSION}
    if pretraining is None:
        own = {"model.start_from": None, "trainer.num_epochs": recipe.EPOCHS_AFRESH[stage]}
    else:
        run["pretraining"] = pretrained(arguments.runs, pretraining | arguments.overrides, rung)
        archive = f"${RUNS_VARIABLE}/{rung}_{recipe.PRETRAINING}_seed1/model.tar.gz"
        own = {"model.start_from": archive}
    folder = arguments.runs / output.stem
    settings = seeded(overrides | own | arguments.overrides, seed)
    run |= train(recipe.config_of(stage), settings, folder)
    model = negation_parsing.load(folder, arguments.device)
    run["rows"] = {name: dev_scores(model, row) for name, row in recipe.rows_of(stage).items()}
    output.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(output) as stream:
        stream.write(json.dumps(run, indent=1) + "\n")


def _jobs(arguments: argparse.Namespace) -> Iterator[tuple[str, list[Path], Callable[[], None]]]:
    """Each run's name, its records and what makes them. First seeds come before second ones."""
    most = 1 if arguments.ablation else max(recipe.FINE_TUNINGS.values())
    for seed in arguments.seeds or range(1, most + 1):
        for stage, seeds in recipe.FINE_TUNINGS.items():
            if arguments.ablation:
                for rung in recipe.LADDER:
                    output = arguments.results / "ablation" / f"{rung}_{stage}_seed{seed}.json"
                    work = partial(_ablate, rung, stage, seed, output, arguments)
                    yield output.stem, [output], work
            elif arguments.seeds or seed <= seeds:
                rows = [arguments.results / f"best_{n}_seed{seed}" for n in recipe.rows_of(stage)]
                name = recipe.folder_of(arguments.runs, stage, seed).name
                yield name, rows, partial(_record, stage, seed, arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--ablation", action="store_true", help="the ablation, which sees only dev")
    kind.add_argument("--dev-only", action="store_true", help="leave test unseen; record nothing")
    arguments = runner_options.parse(parser)
    arguments.device = "cpu"
    if arguments.cuda_device is not None:
        arguments.device = f"cuda:{arguments.cuda_device}"
        arguments.overrides |= {DEVICE_KEY: arguments.cuda_device}
    jobs = [job for job in _jobs(arguments) if any(map(Path(job[0]).match, arguments.only))]
    if not jobs:
        parser.error("--only matches no run")
    for name, records, work in jobs:
        state = "recorded" if all(map(Path.exists, records)) else "to do"
        if state == "to do" and not arguments.list:
            try:
                with lock(arguments.runs / name, timeout=0):
                    if not all(map(Path.exists, records)):
                        work()
                state = "done"
            except Timeout:
                state = "another runner has it"
            except InputError as error:
                sys.exit(f"error: {error}")
        print(f"{name}: {state}", flush=True)


if __name__ == "__main__":
    main()
