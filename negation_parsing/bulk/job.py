"""A job's output folder, which also records how far the job has come."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from negation_parsing.bulk import parts
from negation_parsing.bulk.shards import JSONL, PARQUET, Shard, line_texts, read_table, row_texts
from negation_parsing.errors import InputError
from negation_parsing.files import STAGING_PREFIX, atomic_output, digest_of
from negation_parsing.inference.annotator import BATCH_SIZE, load_backend
from negation_parsing.inference.streaming import Backend, Failure, annotate_texts, record_of
from negation_parsing.records import Record

FORMAT_VERSION = 1

# Readers of Parquet folders pass over names that begin so.
_DESCRIPTION = "_job.json"
_FINISHED = "_SUCCESS"
_PARTS = f"part-{'[0-9]' * 8}.*"


@dataclass(frozen=True)
class Job:
    """Its paths are absolute, and the same on every machine."""

    model: Path
    output: Path
    to: str
    text_column: str | None
    record_errors: bool
    gate: bool
    device: str
    packages: Sequence[str]

    def begin(self, shards: Sequence[Shard]) -> list[int]:
        """The numbers of the shards that are left. Each finished part must suit this job."""
        description = self._describe(shards)
        done = {
            int(one.name.partition(".")[0].removeprefix("part-"))
            for one in self.output.glob(_PARTS)
        }
        if not (self.output / _DESCRIPTION).is_file():
            if self.output.exists() and (self.output.is_file() or any(self._contents())):
                raise InputError(
                    "this already exists; name a new or empty folder", str(self.output)
                )
        elif done and (changed := self._difference(description, done)):
            raise InputError(
                f"this folder holds a job that differs in its {changed}; name a new folder",
                str(self.output),
            )
        (self.output / _FINISHED).unlink(missing_ok=True)
        with atomic_output(self.output / _DESCRIPTION) as stream:
            json.dump(description, stream)
        return [number for number in range(len(shards)) if number not in done]

    def finish(self, shards: Sequence[Shard]) -> None:
        paths = list(map(self._part, range(len(shards))))
        if missing := next((path for path in paths if not path.exists()), None):
            raise InputError(
                "this part is missing; do all machines share the folder?", str(missing)
            )
        if paths and self.to == PARQUET:
            parts.give_one_schema(paths)
        for abandoned in self.output.glob(f"{STAGING_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        (self.output / _FINISHED).touch()

    def load(self) -> Backend:
        for module in self.packages:
            import_module(module)
        return load_backend(self.model, self.device, self.gate)

    def annotate(self, backend: Backend, number: int, shard: Shard) -> int:
        """Write one shard's part, and count its bad records. Doing so twice is harmless."""
        failures = 0
        table = None if shard.format == JSONL else read_table(shard)
        key = self.text_column
        texts = line_texts(shard, key) if table is None else row_texts(shard, table, key)

        def answers() -> Iterator[Record]:
            nonlocal failures
            for answer in annotate_texts(backend, texts, BATCH_SIZE):
                failures += isinstance(answer, Failure)
                yield record_of(answer, self.record_errors)

        path = self._part(number)
        if self.to == JSONL:
            parts.write_jsonl(answers(), path, from_table=table is not None)
        else:
            parts.write_parquet([*answers()], path, table, backend.phenomena, self.record_errors)
        return failures

    def _part(self, number: int) -> Path:
        return self.output / f"part-{number:08d}.{self.to}"

    def _contents(self) -> Iterator[Path]:
        return (one for one in self.output.iterdir() if not one.name.startswith(STAGING_PREFIX))

    def _describe(self, shards: Sequence[Shard]) -> dict[str, Any]:
        files = sorted(self.model.iterdir()) if self.model.is_dir() else [self.model]
        return {
            "format_version": FORMAT_VERSION,
            "model": [digest_of(file) for file in files if file.is_file()],
            "options": [self.to, self.text_column, self.gate],
            "shards": [shard.checksum for shard in shards],
        }

    def _difference(self, description: dict[str, Any], done: set[int]) -> str:
        """Shards that are still to do may change, so that a bad record can be mended."""
        path = self.output / _DESCRIPTION
        try:
            earlier = json.loads(path.read_bytes())
            for key in "format_version", "model", "options":
                if earlier[key] != description[key]:
                    return key.replace("_", " ")
            old, new = earlier["shards"], description["shards"]
        except (KeyError, TypeError, ValueError):
            raise InputError("this file is damaged", str(path)) from None
        same = all(old[number : number + 1] == new[number : number + 1] for number in done)
        return "" if same else "input or shard size"
