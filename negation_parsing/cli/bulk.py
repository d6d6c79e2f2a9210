"""Annotate large JSON Lines or Parquet files on Ray. Run it again to go on with a broken job."""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from tqdm import tqdm

from negation_parsing.cli import model_options, note, options
from negation_parsing.common import file_kinds
from negation_parsing.common.file_kinds import JOB_FILE, JSONL, PARQUET
from negation_parsing.common.files import refuse_output_inside
from negation_parsing.errors import InputError, missing_extra
from negation_parsing.inference.bulk.cluster import run_shards
from negation_parsing.inference.bulk.job import Job
from negation_parsing.inference.bulk.shards import shards_of
from negation_parsing.inference.listing import folder_files
from negation_parsing.runtime.folder import is_export


def add_arguments(parser: ArgumentParser) -> None:
    model_options.add_names(parser, "files, or folders of them")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="a folder of parts")
    parser.add_argument(
        "--to",
        choices=(JSONL, PARQUET),
        type=str.lower,
        help="default: by OUT's name, else the input's format",
    )
    parser.add_argument("--address", help="of a Ray cluster, or auto (default: start a local Ray)")
    parser.add_argument(
        "--workers", type=options.count, metavar="N", help="default: one for each core"
    )
    parser.add_argument(
        "--gpus", type=float, default=0, metavar="SHARE", help="for each worker, with an archive"
    )
    parser.add_argument(
        "--shard-size",
        type=options.count,
        default=10_000,
        metavar="N",
        help="records in a part (default: %(default)s)",
    )
    model_options.add_entities_and_cues(parser)
    options.add_annotating(parser)


def run(arguments: Namespace) -> None:
    # Not imported yet, since a local Ray needs its environment set first.
    if not all(map(find_spec, ("ray", "pyarrow"))):
        raise missing_extra("ray", "ray")
    if not 0 <= arguments.gpus <= 1:
        raise InputError("--gpus is a share of one GPU, from 0 to 1")
    model, names = model_options.names(arguments)
    if not names:
        raise InputError("name the files to annotate, or their folder")
    if arguments.gpus and (model is None or is_export(model)):
        raise InputError("an export runs on the CPU; --gpus needs an archive", model or "")
    # As in Spark, a folder named so holds JSON Lines.
    is_json = arguments.output.lower().endswith(".json") and arguments.to != PARQUET
    to = JSONL if is_json else file_kinds.output_format(arguments.output, arguments.to)
    if to not in (None, JSONL, PARQUET) or file_kinds.is_gzip_name(arguments.output):
        raise InputError(
            "bulk writes a folder of JSON Lines or Parquet parts; annotate writes CSV and gzip",
            arguments.output,
        )
    output = Path(os.path.realpath(arguments.output))
    # A job that has begun may go on wherever it lies.
    if not (output / JOB_FILE).exists():
        refuse_output_inside(arguments.output, names)
    files = [file for name in names for file in _files(name, output)]
    shards = [shard for file in files for shard in shards_of(file, arguments.shard_size)]
    job = Job(
        Path(model).resolve() if model else None,
        output,
        to or (shards[0].format if shards else JSONL),
        arguments.text_column,
        record_errors=arguments.on_error == "record",
        gate=not arguments.no_gate,
        device="auto" if arguments.gpus else "cpu",
        packages=arguments.include_package,
        entities=arguments.entities,
        cues=model_options.cue_files(arguments),
        thresholds=dict(arguments.threshold),
        terms=model_options.terms(arguments),
        language=arguments.language,
    )
    with job.holding_folder():
        left = {number: shards[number] for number in job.begin(shards)}
        done = len(shards) - len(left)
        if done:
            note(f"{done} of {len(shards)} parts are done already")
        if left:
            results = run_shards(job, left, arguments.address, arguments.workers, arguments.gpus)
            progress = tqdm(results, initial=done, total=len(shards), unit=" parts", disable=None)
            options.note_unanswered(sum(progress, Counter()))
        job.finish(shards)


def _files(name: str, output: Path) -> list[Path]:
    path = Path(os.path.realpath(name))
    if not path.is_dir():
        if not path.is_file():
            cause = (
                "bulk cannot split a pipe; name a file"
                if path.exists()
                else "no such file or folder"
            )
            raise InputError(cause, name)
        return [path]
    files = []
    for file in folder_files(path, note, output):
        # Spark and Hadoop keep their unfinished work under such names.
        if any(part.startswith("_") for part in file.relative_to(path).parts):
            note(f"left out {file}, since a name in it begins with _")
        else:
            files.append(file)
    if not files:
        raise InputError("this folder has no files", name)
    return files
