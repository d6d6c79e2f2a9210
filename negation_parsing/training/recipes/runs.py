"""Running `allennlp train` so that a broken run goes on, and noting how it was trained."""

import hashlib
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from negation_parsing.common.cores import thread_count, usable_cores
from negation_parsing.common.files import atomic_output
from negation_parsing.errors import InputError

DEVICE_KEY = "trainer.cuda_device"
RESUMED_KEY = "resumed_with"

_HEARTBEAT_SECONDS = 10
_EXTENSIONS = {"avx2", "avx512f", "avx512_bf16", "avx512_vnni", "avx_vnni"}


def hardware() -> dict[str, Any]:
    cpu_info = Path("/proc/cpuinfo")
    description = cpu_info.read_text(encoding="utf-8") if cpu_info.exists() else ""
    name = re.search(r"model name\s*: (.*)", description)
    return {
        "processor": name[1] if name else platform.processor(),
        "cores": usable_cores(),
        "extensions": sorted(_EXTENSIONS & set(description.split())),
    }


def seeded(overrides: dict[str, Any], seed: int) -> dict[str, Any]:
    return overrides | dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)


def allennlp(*arguments: str | Path) -> list[str]:
    plugin = ["--include-package", "negation_parsing", "--file-friendly-logging"]
    return [sys.executable, "-m", "allennlp", *map(str, arguments), *plugin]


def log_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.json")


def lock(folder: Path, timeout: float = -1) -> Any:
    """Keeps other runners off the run in `folder`."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(folder.with_name(f"{folder.name}.lock"), timeout=timeout)


def evaluated(config: Path, expression: str = "config") -> str:
    """The config as JSON, or a jsonnet expression in which it is ``config``."""
    import _jsonnet

    try:
        program = f"local config = import {json.dumps(str(config))}; {expression}"
        return _jsonnet.evaluate_snippet("", program)
    except RuntimeError as error:
        raise InputError(" ".join(str(error).split()), str(config)) from None


def saved_run(folder: Path) -> dict[str, Any] | None:
    """The log of the run in `folder`, if that has finished or can go on.

    An attempt that saved nothing does not count, so the next one may have other settings.
    """
    log = log_of(folder)
    if not (folder.exists() and log.exists()):
        return None
    training = json.loads(log.read_text(encoding="utf-8"))
    return training if training["finished"] or _has_checkpoint(folder) else None


def _has_checkpoint(folder: Path) -> bool:
    return any(folder.glob("training_state_*.th"))


def train(config: Path, overrides: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Train or resume the run in `folder`, and return its log. Wall time adds up over restarts."""
    log = log_of(folder)
    if folder.exists() and not log.exists():
        raise InputError("this run was not started here, so its history is unknown", str(folder))
    settings = hashlib.sha256(evaluated(config).encode()).hexdigest()
    training = saved_run(folder)
    resumable = _has_checkpoint(folder)
    if training is None:
        training = {
            "config": config.as_posix(),
            "config_sha256": settings,
            "overrides": overrides,
            **_conditions(overrides),
            "wall_seconds": 0,
            "finished": False,
        }
    # A run goes on where it began, since AllenNLP refuses to recover with another setting.
    earlier, any_device = training["overrides"], {DEVICE_KEY: None}
    if (training["config"], earlier | any_device) != (config.as_posix(), overrides | any_device):
        raise InputError("this run has other settings; choose another folder", str(folder))
    if training.get("config_sha256", settings) != settings:
        raise InputError(f"{config} has changed since this run; delete the run", str(folder))
    command = allennlp("train", config, "-s", folder, "--overrides", json.dumps(earlier))
    if not training["finished"]:
        if resumable:
            _note_changed_conditions(training)
        _write_log(training, log)
        start = time.monotonic() - training["wall_seconds"]
        with _child(command + ["--recover" if resumable else "--force"]) as process:
            while process.returncode is None:
                try:
                    training["finished"] = process.wait(_HEARTBEAT_SECONDS) == 0
                except subprocess.TimeoutExpired:
                    continue
                finally:
                    training["wall_seconds"] = round(time.monotonic() - start)
                    _write_log(training, log)
    if not training.pop("finished"):
        raise InputError("training failed; run this again to go on", str(folder))
    for checkpoint in folder.glob("*_state_*.th"):
        checkpoint.unlink()
    return training


def _conditions(overrides: dict[str, Any]) -> dict[str, Any]:
    """What a run's speed and rounding depend on, besides its config."""
    machine = hardware()
    if overrides.get(DEVICE_KEY, -1) >= 0:
        machine["gpu"] = _gpu_name(overrides[DEVICE_KEY])
    return {
        "commit": _commit(),
        "hardware": machine,
        "threads": thread_count(),
        "versions": {name: version(name) for name in ("allennlp", "torch", "transformers")},
    }


def _note_changed_conditions(training: dict[str, Any]) -> None:
    """Add to the log any change of code, hardware or threads since the run began."""
    now = _conditions(training["overrides"])
    changes = {key: value for key, value in now.items() if value != training[key]}
    if changes and changes not in training.get(RESUMED_KEY, []):
        training.setdefault(RESUMED_KEY, []).append(changes)


def _write_log(training: dict[str, Any], log: Path) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with atomic_output(log) as stream:
        json.dump(training, stream)


def _gpu_name(device: int) -> str:
    import torch

    return torch.cuda.get_device_name(device) if device < torch.cuda.device_count() else "none"


@contextmanager
def _child(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    """Start a process, and kill it when the block ends, so that no folder gets two trainers."""
    # Threads that spin while they wait make training many times slower on a busy machine.
    environment = {"OMP_WAIT_POLICY": "PASSIVE", **os.environ}
    with subprocess.Popen(command, env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def _commit() -> str:
    """The commit of the checkout that this code runs from. An installed package has none."""
    checkout = Path(__file__).parents[3]
    if not (checkout / ".git").exists():
        return "unknown"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    described = subprocess.run(command, capture_output=True, text=True, cwd=checkout)
    return described.stdout.strip() or "unknown"
