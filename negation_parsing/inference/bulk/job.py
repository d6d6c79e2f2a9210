"""A job's output folder, which also records how far the job has come."""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from negation_parsing.common.file_kinds import JOB_FILE, JSONL, PARQUET, SUCCESS_FILE
from negation_parsing.common.files import LOCK, STAGING_PREFIX, atomic_output, digest_of, take_lock
from negation_parsing.documents.records import dump_record
from negation_parsing.documents.terms import Terms
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import answer, counting_unanswered
from negation_parsing.inference.bulk.shards import Shard, read_table, shard_records
from negation_parsing.inference.cue_files import CueFiles
from negation_parsing.inference.loading import load_model
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.inference.tables.columns import AnswerColumns
from negation_parsing.inference.tables.parquet_writing import common_schema, table_of, write_tables
from negation_parsing.runtime import packaged_model

FORMAT_VERSION = 1

_TAKEN = "this already exists; name a new or empty folder"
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
    thresholds: dict[str, float] | None = None
    terms: Terms | None = None
    language: str | None = None

    @contextmanager
    def holding_folder(self) -> Iterator[None]:
        """Keep other jobs out of the output folder. A job that is killed lets go of it."""
        if self.output.is_file():
            raise InputError(_TAKEN, str(self.output))
        self.output.mkdir(parents=True, exist_ok=True)
        path = self.output / LOCK
        with path.open("ab") as lock:
            try:
                take_lock(lock)
                # The job before may have removed this file since it was opened.
                is_ours = os.path.samestat(os.fstat(lock.fileno()), path.stat())
            except (BlockingIOError, FileNotFoundError):
                is_ours = False
            if not is_ours:
                raise InputError("another bulk job is writing to this folder", str(self.output))
            try:
                yield
            finally:
                with suppress(OSError):
                    path.unlink()

    def begin(self, shards: Sequence[Shard]) -> list[int]:
        """The numbers of the shards that are left. Each finished part must suit this job."""
        description = self._describe(shards)
        done = {
            int(part.name.partition(".")[0].removeprefix("part-"))
            for part in self.output.glob(_PARTS)
        }
        if not (self.output / JOB_FILE).is_file():
            if any(not path.name.startswith(STAGING_PREFIX) for path in self.output.glob("*")):
                raise InputError(_TAKEN, str(self.output))
        elif done and (changed := self._difference(description, done)):
            raise InputError(
                f"this folder holds a job that differs in its {changed}; name a new folder",
                str(self.output),
            )
        (self.output / SUCCESS_FILE).unlink(missing_ok=True)
        with atomic_output(self.output / JOB_FILE) as stream:
            json.dump(description, stream)
        return [number for number in range(len(shards)) if number not in done]

    def finish(self, shards: Sequence[Shard]) -> None:
        paths = list(map(self._part, range(len(shards))))
        if missing := next((path for path in paths if not path.exists()), None):
            raise InputError(
                "this part is missing; do all machines share the folder?", str(missing)
            )
        if paths and self.to == PARQUET:
            _give_one_schema(paths, self.entities)
        for abandoned in self.output.glob(f"{STAGING_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        (self.output / SUCCESS_FILE).touch()

    def load(self) -> DocumentModel:
        for module in self.packages:
            import_module(module)
        options: dict[str, Any] = {"thresholds": self.thresholds, "language": self.language}
        return load_model(self.model, self.device, self.gate, self.cues, **options)

    def annotate(self, model: DocumentModel, number: int, shard: Shard) -> Counter[str]:
        """Write one shard's part, and count what got no answer. Doing so twice is harmless."""
        unanswered: Counter[str] = Counter()
        table = None if shard.format == JSONL else read_table(shard)
        answers = answer(
            model,
            shard_records(shard, table),
            text_column=self.text_column,
            entities=self.entities,
            terms=self.terms,
            on_error="record" if self.record_errors else "stop",
        )
        answers = counting_unanswered(answers, unanswered)
        with atomic_output(self._part(number)) as stream:
            if self.to == JSONL:
                stream.writelines(dump_record(result.to_json()) for _, result in answers)
            else:
                options = self.record_errors, self.entities, self.text_column, self.terms
                columns = AnswerColumns(model.phenomena, model.marks_targets, *options)
                part = table_of([*answers], columns, table)
                write_tables([part], part.schema, stream.buffer)
        return unanswered

    def _part(self, number: int) -> Path:
        return self.output / f"part-{number:08d}.{self.to}"

    def _describe(self, shards: Sequence[Shard]) -> dict[str, Any]:
        model = self.model or packaged_model(self.language)
        files = sorted(model.iterdir()) if model.is_dir() else [model]
        options: list[Any] = [self.to, self.text_column, self.gate]
        # Added only when they are used, so that a job begun before they existed can go on.
        if self.entities or (self.cues and self.cues.phenomena):
            options += [self.entities, self.cues.phrases if self.cues else [{}, {}]]
        if self.thresholds:
            options.append(self.thresholds)
        if self.terms:
            options.append(hashlib.sha256(json.dumps(self.terms.synonyms).encode()).hexdigest())
        return {
            "format_version": FORMAT_VERSION,
            "model": [digest_of(file) for file in files if file.is_file()],
            "options": options,
            "shards": [shard.checksum + shard.partition for shard in shards],
        }

    def _difference(self, description: dict[str, Any], done: set[int]) -> str:
        """Shards that are still to do may change, so that a bad record can be mended."""
        path = self.output / JOB_FILE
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


def _give_one_schema(paths: Sequence[Path], entities: str | None) -> None:
    """Rewrite the parts that lack a column or type: readers take the first part's schema."""
    from pyarrow.parquet import ParquetFile, read_schema

    schemas = list(map(read_schema, paths))
    whole = common_schema(schemas, entities)
    for path, schema in zip(paths, schemas, strict=True):
        if schema != whole or (whole.metadata and not schema.metadata):
            with ParquetFile(path) as file:
                table = file.read()
            with atomic_output(path) as stream:
                write_tables([table], whole, stream.buffer)
