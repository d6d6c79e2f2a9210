"""Run named sets of experiments: skip what is recorded, go on with what broke, build the tables.

Several of these may run at once on one --runs folder; each takes the next free run.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import _jsonnet
import recorded
import runner_options
from experiment_sets import PARSERS, SETS, Job, run_name
from filelock import Timeout
from recording import add_tests, record

from negation_parsing.errors import InputError
from negation_parsing.files import RUNS_VARIABLE
from negation_parsing.recipes.runs import DEVICE_KEY, lock, log_of, seeded, train


def main() -> None:
    arguments = _arguments()
    failed = []
    for job, seed in _runs(arguments):
        name = run_name(job.config, seed)
        done = _is_done(job, arguments.results / name)
        if done or arguments.list:
            print(f"{name}: {'recorded' if done else 'to do'}", flush=True)
            continue
        try:
            with lock(arguments.runs / name, timeout=0):
                _finish(job, seed, arguments)
            print(f"{name}: recorded", flush=True)
        except Timeout:
            print(f"{name}: another runner has it", flush=True)
        except (InputError, subprocess.CalledProcessError) as error:
            print(f"error: {error}", file=sys.stderr, flush=True)
            failed.append(name)
    if not arguments.list and arguments.results == recorded.RESULTS:
        for script in "findings.py", "poster.py", "tables.py":
            if subprocess.run([sys.executable, Path("benchmarks", script)]).returncode:
                failed.append(script)
    if failed:
        sys.exit(f"error: these did not finish: {', '.join(failed)}")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="SET", choices=SETS, help=", ".join(SETS))
    arguments = runner_options.parse(parser)
    if not _runs(arguments):
        parser.error("--only matches no run of these sets")
    return arguments


def _runs(arguments: argparse.Namespace) -> list[tuple[Job, int]]:
    """Every experiment gets its first seed before any gets a second."""
    runs = {
        run_name(job.config, seed): (job, seed)
        for name in arguments.sets
        for job in SETS[name]
        for seed in arguments.seeds or range(1, job.seeds + 1)
    }
    chosen = [run for name, run in runs.items() if any(map(Path(name).match, arguments.only))]
    return sorted(chosen, key=lambda run: run[1])


def _missing_tests(job: Job, results: Path) -> dict[str, Any]:
    done = recorded.read_run(results).get("other_tests", {})
    return {label: test for label, test in job.other_tests.items() if label not in done}


def _is_done(job: Job, results: Path) -> bool:
    return results.exists() and not _missing_tests(job, results)


def _finish(job: Job, seed: int, arguments: argparse.Namespace) -> None:
    name = run_name(job.config, seed)
    folder, results = arguments.runs / name, arguments.results / name
    device = "cpu" if arguments.cuda_device is None else f"cuda:{arguments.cuda_device}"
    if not results.exists():
        _provide_parsers(job.config, arguments)
        record(folder, results, train(job.config, _overrides(arguments, seed), folder), device)
    if tests := _missing_tests(job, results):
        if not (folder / "model.tar.gz").exists():
            raise InputError(
                f"its weights are gone, and it lacks the tests {', '.join(tests)}; delete this "
                "record to run it anew",
                str(results),
            )
        add_tests(folder, results, tests, device)


def _provide_parsers(config: Path, arguments: argparse.Namespace) -> None:
    """Train the UD parser that `config` names. If only its record is left, that record stays."""
    settings = _jsonnet.evaluate_file(str(config))
    for parser in PARSERS:
        name = run_name(parser, 1)
        if f"${RUNS_VARIABLE}/{name}/" in settings:
            with lock(arguments.runs / name):
                folder, results = arguments.runs / name, arguments.results / name
                if (folder / "model.tar.gz").exists() and not log_of(folder).exists():
                    continue  # The user trained it with `allennlp train`.
                training = train(parser, _overrides(arguments, 1), folder)
                if not results.exists():
                    record(folder, results, training)


def _overrides(arguments: argparse.Namespace, seed: int) -> dict[str, Any]:
    device = {} if arguments.cuda_device is None else {DEVICE_KEY: arguments.cuda_device}
    return seeded(arguments.overrides | device, seed)


if __name__ == "__main__":
    main()
