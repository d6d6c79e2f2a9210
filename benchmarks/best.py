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

import negation_parsing
from negation_parsing.errors import InputError
from negation_parsing.files import RUNS_VARIABLE, atomic_output
from negation_parsing.recipes.runs import DEVICE_KEY, lock, seeded, train

Overrides = dict[str, Any]
# A run's name, its records, and what makes them.
Job = tuple[str, list[Path], Callable[[], None]]


def pretrained(runs: Path, overrides: Overrides, prefix: str = "hybrid") -> dict[str, Any]:
    """How the pre-training that all seeds share was trained, once it is."""
    folder = runs / f"{prefix}_{recipe.PRETRAINING}_seed1"
    with lock(folder):
        training = train(recipe.config_of(recipe.PRETRAINING), seeded(overrides, 1), folder)
    return training | {"settings": json.loads((folder / "config.json").read_bytes())}


def fine_tuned(runs: Path, stage: str, seed: int, overrides: Overrides) -> tuple[Path, Overrides]:
    """The folder of one of the recipe's models, and how it was trained."""
    folder = recipe.folder_of(runs, stage, seed)
    # Once fine-tuning has ended, the pre-training's folder may be deleted.
    earlier = folder.with_suffix(".pretraining.json")
    if not (earlier.exists() and (folder / "model.tar.gz").exists()):
        _write(pretrained(runs, overrides), earlier)
    training = train(recipe.config_of(stage), seeded(overrides, seed), folder)
    return folder, training | {"pretraining": json.loads(earlier.read_bytes())}


def _write(value: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(path) as stream:
        stream.write(json.dumps(value, indent=1) + "\n")


def _record(stage: str, seed: int, records: list[Path], arguments: argparse.Namespace) -> None:
    folder = recipe.folder_of(arguments.runs, stage, seed)
    if not arguments.dev_only and any(map(Path.exists, records)) and not folder.exists():
        raise InputError(
            "these weights are gone, and only some of their rows are recorded; delete those "
            "records to run them all anew",
            str(folder),
        )
    _, training = fine_tuned(arguments.runs, stage, seed, arguments.overrides)
    model = negation_parsing.load(folder, arguments.device)
    for results, (name, row) in zip(records, recipe.rows_of(stage).items(), strict=True):
        if arguments.dev_only:
            print(name, seed, json.dumps(dev_scores(model, row)), flush=True)
        elif not results.exists():
            record_row(model, folder, results, training, row)


def _ablate(rung: str, part: str, seed: int, output: Path, arguments: argparse.Namespace) -> None:
    step = recipe.LADDER[rung]
    rows = step.parts[part]
    stage, corpus = next((row.fine_tuning, row.evaluation.corpus) for row in rows.values())
    run: dict[str, Any] = {"format_version": recorded.FORMAT_VERSION}
    own: Overrides = {"train_data_path": f"{corpus}#train"} if step.one_corpus else {}
    if step.pretraining is None:
        own |= {"model.start_from": None, "trainer.num_epochs": recipe.EPOCHS_AFRESH[part]}
    else:
        run["pretraining"] = pretrained(
            arguments.runs, step.pretraining | arguments.overrides, rung
        )
        own["model.start_from"] = f"${RUNS_VARIABLE}/{rung}_{recipe.PRETRAINING}_seed1/model.tar.gz"
    folder = arguments.runs / output.stem
    settings = seeded(step.fine_tuning | own | arguments.overrides, seed)
    run |= train(recipe.config_of(stage), settings, folder)
    model = negation_parsing.load(folder, arguments.device)
    _write(run | {"rows": {name: dev_scores(model, row) for name, row in rows.items()}}, output)


def _ablation_jobs(arguments: argparse.Namespace) -> Iterator[Job]:
    for seed in arguments.seeds or [1]:
        for rung, step in recipe.LADDER.items():
            for part in step.parts:
                output = arguments.results / "ablation" / f"{rung}_{part}_seed{seed}.json"
                yield output.stem, [output], partial(_ablate, rung, part, seed, output, arguments)


def _recipe_jobs(arguments: argparse.Namespace) -> Iterator[Job]:
    """First seeds come before second ones."""
    for seed in arguments.seeds or range(1, max(recipe.FINE_TUNINGS.values()) + 1):
        for stage, seeds in recipe.FINE_TUNINGS.items():
            if arguments.seeds or seed <= seeds:
                rows = [arguments.results / f"best_{n}_seed{seed}" for n in recipe.rows_of(stage)]
                name = recipe.folder_of(arguments.runs, stage, seed).name
                records = [] if arguments.dev_only else rows
                yield name, records, partial(_record, stage, seed, rows, arguments)


def _all_there(records: list[Path]) -> bool:
    return bool(records) and all(map(Path.exists, records))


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
    every = (_ablation_jobs if arguments.ablation else _recipe_jobs)(arguments)
    jobs = [job for job in every if any(map(Path(job[0]).match, arguments.only))]
    if not jobs:
        parser.error("--only matches no run")
    for name, records, work in jobs:
        state = "recorded" if _all_there(records) else "to do"
        if state == "to do" and not arguments.list:
            try:
                with lock(arguments.runs / name, timeout=0):
                    if not _all_there(records):
                        work()
                state = "done"
            except Timeout:
                state = "another runner has it"
            except InputError as error:
                sys.exit(f"error: {error}")
        print(f"{name}: {state}", flush=True)


if __name__ == "__main__":
    main()
