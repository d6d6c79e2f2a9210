"""Which jobs a name stands for, what they cost, and working through them."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

from filelock import Timeout

from benchmarks.papers import best_system, candidates, experiments, languages, syntax_trials
from benchmarks.results_folder import ROOT
from benchmarks.training.hybrid_jobs import AblationJob, BestJob, CandidateJob
from benchmarks.training.jobs import ConfigJob, Costs, Job, Workspace
from benchmarks.training.self_training import provide_pseudo_labelled_text
from benchmarks.training.syntax_job import SyntaxJob
from benchmarks.training.transfer_job import TransferJob
from negation_parsing.common.files import RUNS_VARIABLE
from negation_parsing.errors import InputError
from negation_parsing.training.recipes.runs import lock

SET_NAMES = (
    "best",
    "candidates",
    "ablation",
    "languages",
    "transfer",
    "syntax-trials",
    *experiments.SETS,
)


def add_training_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cuda-device", type=int, help="train and test on this GPU")
    parser.add_argument("--text", type=Path, help="the folder of raw text, for self-training")
    parser.add_argument("--overrides", type=json.loads, default={}, help="as in allennlp train")


def choose_jobs(
    targets: Sequence[str], seeds: Sequence[int] = (), only: Sequence[str] = ("*",)
) -> list[Job]:
    """Those of sets and configs whose names match `only`. First seeds come before second ones."""
    # Records name their configs from the top of the checkout.
    if Path.cwd() != ROOT:
        raise InputError("run this from the top folder of the checkout")
    # A candidate and the best system share a run's name, but keep different records of it.
    distinct = {(job.name, type(job)): job for target in targets for job in _jobs_of(target, seeds)}
    jobs = [job for job in distinct.values() if any(fnmatchcase(job.name, glob) for glob in only)]
    if not jobs:
        raise InputError("--only matches none of these runs")
    return sorted(jobs, key=lambda job: job.seed)


def _jobs_of(target: str, seeds: Sequence[int]) -> Iterator[Job]:
    if target == "best":
        for stage, count in best_system.FINE_TUNINGS.items():
            yield from (BestJob(stage, seed) for seed in seeds or range(1, count + 1))
    elif target == "candidates":
        for (stage, name), seed in product(candidates.stages(), seeds or [1]):
            yield CandidateJob(stage, name, seed)
    elif target == "ablation":
        for name, step in best_system.ABLATION.items():
            for part in step.parts:
                yield from (AblationJob(name, part, seed) for seed in seeds or [1])
    elif target == "languages":
        for name, seed in product(languages.BENCHMARKS, seeds or languages.SEEDS):
            yield ConfigJob(languages.config_of(name), seed, f"best_{name}_seed{seed}")
    elif target == "transfer":
        for encoder, name, seed in product(languages.ENCODERS, languages.TRANSFERS, seeds or [1]):
            if not languages.is_recipe(encoder, name):
                yield TransferJob(encoder, name, seed)
    elif target == "syntax-trials":
        for name, seed in product(syntax_trials.TRIALS, seeds or syntax_trials.SEEDS):
            yield SyntaxJob(name, seed)
    elif target in experiments.SETS or Path(target).is_file():
        configs = experiments.SETS.get(target) or [experiments.SeededConfig(Path(target))]
        for config, count, other_tests in configs:
            for seed in seeds or range(1, count + 1):
                yield ConfigJob(config, seed, experiments.run_name(config, seed), other_tests)
    else:
        raise InputError(f"this is neither a config nor one of {', '.join(SET_NAMES)}", target)


def describe_cost(costs: Costs) -> str:
    """By the wall times in the committed records."""
    known = [seconds for seconds in costs.values() if seconds is not None]
    text = f"Models to train: {len(costs)}."
    if known:
        text += f" Recorded time: {sum(known) / 3600:.1f} hours in all, on one or two CPU cores."
    if len(known) < len(costs):
        text += f" With no recorded time: {len(costs) - len(known)}."
    return text


def work_through(jobs: Sequence[Job], workspace: Workspace, dry_run: bool = False) -> None:
    """State the cost, and do what is not recorded. A job that fails does not stop the others."""

    def is_done(job: Job) -> bool:
        return not workspace.dev_only and job.is_recorded(workspace.results)

    to_do = [job for job in jobs if not is_done(job)]
    # A run that several start from counts once.
    costs = {name: seconds for job in to_do for name, seconds in job.costs().items()}
    print(describe_cost(costs), flush=True)
    if not dry_run and workspace.text is None:
        _require_pseudo_labelled_text(costs, workspace.weights)
    # A config finds the run that it starts from through this.
    os.environ[RUNS_VARIABLE] = str(workspace.weights)
    failed = []
    for job in jobs:
        state = "recorded" if is_done(job) else "to do"
        if state == "to do" and not dry_run:
            try:
                with lock(workspace.weights / job.name, timeout=0):
                    if not is_done(job):
                        job.run(workspace)
                state = "done"
            except Timeout:
                state = "another runner has it"
            except (InputError, subprocess.CalledProcessError) as error:
                print(f"error: {error}", file=sys.stderr, flush=True)
                failed.append(job.name)
                state = "failed"
        print(f"{job.name}: {state}", flush=True)
    if failed:
        raise InputError(f"these did not finish: {', '.join(failed)}")


def _require_pseudo_labelled_text(to_train: Container[str], weights: Path) -> None:
    """Fail now if self-training lacks its text, and not after hours spent on other jobs."""
    config = best_system.config_of(best_system.SELF_TRAINING)
    name = experiments.run_name(config, 1)
    if name in to_train and not (weights / name).exists():
        provide_pseudo_labelled_text(config, None, weights)
