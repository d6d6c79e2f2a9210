"""Training the models side by side, each through `allennlp train`, and then comparing them."""

import asyncio
import json
import os
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from negation_parsing.common.cores import thread_count
from negation_parsing.common.installing import shipped_folder
from negation_parsing.training.recipes.device_check import Check
from negation_parsing.training.recipes.device_check.data import write_data
from negation_parsing.training.recipes.runs import allennlp


@dataclass(frozen=True)
class DeviceCheck:
    """`encoder` is a local folder. Data, runs and logs go in `folder`."""

    folder: Path
    encoder: Path
    cuda_device: int
    steps: int
    packing: bool = False

    def run(self, kinds: Sequence[str], jobs: int, report: Callable[[Check], None]) -> None:
        write_data(self.folder)
        jobs = min(jobs, len(kinds))
        threads = max(thread_count() // jobs, 1)

        async def run_all() -> None:
            slots = asyncio.Semaphore(jobs)

            async def run_kind(kind: str) -> None:
                async with slots:
                    for check in await self._checks(kind, threads):
                        report(check)

            await asyncio.gather(*map(run_kind, kinds))

        asyncio.run(run_all())

    async def _checks(self, kind: str, threads: int) -> list[Check]:
        started = time.monotonic()
        train = allennlp("train", self._write_config(kind), "-s", self.folder / kind)
        if fault := await _fault_of(train, self.folder / f"{kind}.train.log", threads):
            return [Check(kind, "training", False, fault)]
        checks = [Check(kind, "training", True, f"{time.monotonic() - started:.0f} s")]

        results = self.folder / f"{kind}.checks.jsonl"
        results.touch()
        compare = [sys.executable, "-m", f"{__package__}.answers", kind]
        compare += [str(self.folder), str(self.cuda_device), str(results)]
        fault = await _fault_of(compare, self.folder / f"{kind}.answers.log", threads)
        checks += [Check(*json.loads(line)) for line in results.read_bytes().splitlines()]
        if fault:
            checks.append(Check(kind, "other checks", False, fault))
        return checks

    def _write_config(self, kind: str) -> Path:
        library = shipped_folder("training_configs") / "device_check.libsonnet"
        settings = [str(self.encoder), str(self.folder), self.steps, self.cuda_device, self.packing]
        arguments = ", ".join(map(json.dumps, settings))
        config = self.folder / f"{kind}.jsonnet"
        config.write_text(f"(import {json.dumps(str(library))})({arguments}).{kind}\n", "utf-8")
        return config


async def _fault_of(command: list[str], log: Path, threads: int) -> str | None:
    """Runs the command. If it fails, this is its status and the last thing that it said."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    with log.open("wb") as stream:
        process = await asyncio.create_subprocess_exec(
            *command, stdout=stream, stderr=stream, env=environment
        )
    try:
        status = await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if status == 0:
        return None
    last_line = log.read_text("utf-8", errors="replace").strip().rpartition("\n")[2]
    return f"exit status {status}: {last_line:.300}"
