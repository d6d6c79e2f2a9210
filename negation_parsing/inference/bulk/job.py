"""A job's output folder, which also records how far the job has come."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from negation_parsing.common.files import STAGING_PREFIX, atomic_output, digest_of
from negation_parsing.documents.records import Record
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import BadRecord, answer
from negation_parsing.inference.bulk import parts
from negation_parsing.inference.bulk.shards import Shard, read_table, shard_entries
from negation_parsing.inference.cue_files import CueFiles
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.inference.tables.kinds import JSONL, PARQUET
from negation_parsing.inference.tables.layout import Layout
from negation_parsing.runtime import PACKAGED_MODEL

FORMAT_VERSION = 1

# Readers of Parquet folders pass over names that begin so.
_DESCRIPTION = "_job.json"
_FINISHED = "_SUCCESS"
_PARTS = f"part-{'[0-9]' * 8}.*"


@dataclass(frozen=True)
class Job:
    """Its paths are absolute, and the same on every machine. No `model` is the packaged one."""

    model: Path | None
    output: Path
    to: str
    text_column: str | None
    record_errors: bool
    gate: bool
    device: str
    packages: Sequence[str]
    entities: str | None = None
    cues: CueFiles | None = None

    def begin(self, shards: Sequence[Shard]) -> list[int]:
        """The numbers of the shards that are left. Each finished part must suit this job."""
        description = self._describe(shards)
        done = {
            int(part.name.partition(".")[0].removeprefix("part-"))
            for part in self.output.glob(_PARTS)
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

    def load(self) -> DocumentModel:
        for module in self.packages:
            import_module(module)
        return load_model(self.model, self.device, self.gate, self.cues)

    def annotate(self, model: DocumentModel, number: int, shard: Shard) -> int:
        """Write one shard's part, and count its bad records. Doing so twice is harmless."""
        failures = 0
        table = None if shard.format == JSONL else read_table(shard)
        layout = Layout(
            model.phenomena,
            model.marks_targets,
            self.record_errors,
            self.entities,
            self.text_column,
        )

        def answers() -> Iterator[Record]:
            nonlocal failures
            for _, result in answer(
                model,
                shard_entries(shard, table),
                text_column=self.text_column,
                entities=self.entities,
                on_error="record" if self.record_errors else "stop",
            ):
                failures += isinstance(result, BadRecord)
                yield result.to_json()

        path = self._part(number)
        if self.to == JSONL:
            parts.write_jsonl(answers(), path)
        else:
            parts.write_parquet([*answers()], path, table, layout)
        return failures

    def _part(self, number: int) -> Path:
        return self.output / f"part-{number:08d}.{self.to}"

    def _contents(self) -> Iterator[Path]:
        return (path for path in self.output.iterdir() if not path.name.startswith(STAGING_PREFIX))

    def _describe(self, shards: Sequence[Shard]) -> dict[str, Any]:
        model = self.model or PACKAGED_MODEL
        files = sorted(model.iterdir()) if model.is_dir() else [model]
        options: list[Any] = [self.to, self.text_column, self.gate]
        # Added only when they are used, so that a job begun before they existed can go on.
        if self.entities or (self.cues and self.cues.phenomena):
            options += [self.entities, self.cues.phrases if self.cues else [{}, {}]]
        return {
            "format_version": FORMAT_VERSION,
            "model": [digest_of(file) for file in files if file.is_file()],
            "options": options,
            "shards": [shard.checksum + shard.partition for shard in shards],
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
