"""Mark negation in text files, folders, JSON Lines, CSV, a corpus or standard input."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.cli import note, options
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.corpora.detection import parse_name
from negation_parsing.corpora.formats import jsonl
from negation_parsing.corpora.writing import WRITABLE_FORMATS
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.inference import Annotator, Document, inputs
from negation_parsing.inference.annotator import BATCH_SIZE, load_backend
from negation_parsing.inference.streaming import Backend, Failure, Text, annotate_texts, record_of
from negation_parsing.mappings import Mapping
from negation_parsing.records import dump_record

_MARKED = "marked"
_STANDARD = "-"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model.tar.gz, a run's folder, or an export"
    )
    parser.add_argument(
        "input",
        metavar="IN",
        nargs="*",
        default=[_STANDARD],
        help="files or folders, or one corpus (default: -, standard input)",
    )
    parser.add_argument(
        "-o", "--output", metavar="OUT", default=_STANDARD, help="default: standard output"
    )
    parser.add_argument(
        "--format",
        choices=(*inputs.FORMATS, "corpus"),
        type=str.lower,
        help="of the input: text is one document a file, lines one a line (default: recognised)",
    )
    parser.add_argument(
        "--to",
        choices=(*WRITABLE_FORMATS, _MARKED),
        type=str.lower,
        help="the output format; marked is for reading (default: jsonl, or a corpus's own format)",
    )
    parser.add_argument(
        "--batch-size",
        type=int,
        default=BATCH_SIZE,
        help="sentences read ahead; 1 answers each record at once (default: %(default)s)",
    )
    parser.add_argument(
        "--gold-cues",
        action="store_true",
        help="keep a corpus's cues, and find only their scopes and events",
    )
    parser.add_argument(
        "--device",
        default="auto",
        help="such as cpu or cuda:1, in fp32 (default: a GPU in mixed precision, if there is one)",
    )
    options.add_annotating(parser)
    options.add_mapping(parser, "how to encode or decode a graph file")


def run(arguments: Namespace) -> None:
    if arguments.batch_size < 1:
        raise InputError("--batch-size must be at least 1")
    options.import_packages(arguments)
    if arguments.gold_cues:
        if arguments.format not in (None, "corpus", "jsonl"):
            raise InputError(f"--gold-cues needs a corpus, and {arguments.format} holds no cues")
        arguments.format = "corpus"
    corpora = [name for name in arguments.input if _is_corpus(name, arguments.format)]
    if corpora and len(arguments.input) > 1:
        raise InputError("a corpus must be the only input", corpora[0])
    if corpora:
        _annotate_corpus(corpora[0], arguments)
    else:
        _annotate_texts(arguments)


def _is_corpus(name: str, format_name: str | None) -> bool:
    if name == _STANDARD:
        return format_name == "corpus"
    if format_name:
        return bool(parse_name(name)[1]) or format_name == "corpus"
    return inputs.is_corpus(name)


def _annotate_corpus(name: str, arguments: Namespace) -> None:
    if name == _STANDARD:
        raise InputError("a corpus must be a file or a folder, not standard input")
    if arguments.text_column or arguments.on_error == "record":
        raise InputError("--text-column and --on-error record do not apply to a corpus", name)
    corpus = read_corpus(name, arguments.mapping)
    note(corpus.dropped_report())
    target = arguments.to or corpus.format
    if not arguments.to and (
        target not in WRITABLE_FORMATS
        or arguments.output.lower().endswith(jsonl.SUFFIXES)
        or (target == "brat" and arguments.output == _STANDARD)
    ):
        target = "jsonl"
    _refuse_syntactic_graphs(target, arguments.mapping)
    backend = load_backend(arguments.model, arguments.device, not arguments.no_gate)
    annotator = Annotator(backend, arguments.batch_size)
    predictions = annotator.annotate_sentences(corpus, arguments.gold_cues)
    with tqdm(predictions, total=len(corpus), unit=" sentences", disable=None) as progress:
        _write_sentences(progress, target, backend, arguments)


def _annotate_texts(arguments: Namespace) -> None:
    target = arguments.to or "jsonl"
    if arguments.on_error == "record" and target != "jsonl":
        raise InputError("--on-error record needs JSON Lines output")
    _refuse_syntactic_graphs(target, arguments.mapping)
    texts = _texts(arguments)
    # Loading takes a while, so a fault at the very start of the input is reported before it.
    first = list(islice(texts, 1))
    if first and isinstance(first[0], Failure) and arguments.on_error == "stop":
        raise first[0].error
    backend = load_backend(arguments.model, arguments.device, not arguments.no_gate)
    with tqdm(unit=" sentences", disable=None) as progress:
        answers = annotate_texts(
            backend, chain(first, texts), arguments.batch_size, progress.update
        )
        if target == "jsonl":
            _write_records(answers, arguments)
        else:
            _write_sentences(_sentences(answers), target, backend, arguments)


def _refuse_syntactic_graphs(target: str, mapping: str) -> None:
    if target == "graph" and Mapping.by_name(mapping).needs_trees:
        raise InputError(
            f"graphs in the {mapping} mapping need trees; write --to jsonl, and convert that"
        )


def _texts(arguments: Namespace) -> Iterator[Text | Failure]:
    how = arguments.format, arguments.text_column
    # Listed before any output exists, which may lie in one of the folders.
    files: list[tuple[Path | None, str]] = []
    for name in arguments.input:
        path = None if name == _STANDARD else parse_name(name)[0]
        if path is None or not path.is_dir():
            files.append((path, name))
            continue
        found = [one for one in inputs.folder_files(path) if not _is_output(one, arguments.output)]
        if not found:
            raise InputError("this folder has no files", name)
        base = path if len(arguments.input) == 1 else path.parent
        files += [(file, file.relative_to(base).as_posix()) for file in found]
    for path, identifier in files:
        if path is None:
            yield from inputs.read_stream(sys.stdin.buffer, "standard input", "", *how)
        else:
            yield from inputs.read_file(path, identifier, *how)


def _is_output(path: Path, output: str) -> bool:
    """Standard output may be redirected into the folder, and reading it would never end."""
    try:
        own = os.fstat(sys.stdout.fileno()) if output == _STANDARD else os.stat(output)
        return os.path.samestat(path.stat(), own)
    except OSError:
        return False


def _write_records(answers: Iterable[Document | Failure], arguments: Namespace) -> None:
    failures = 0
    with atomic_output(arguments.output) as stream:
        for answer in answers:
            failures += isinstance(answer, Failure)
            stream.write(dump_record(record_of(answer, arguments.on_error == "record")))
            stream.flush()
    options.note_failures(failures)


def _sentences(answers: Iterable[Document | Failure]) -> Iterator[Sentence]:
    blank = 0
    for answer in answers:
        if isinstance(answer, Failure):
            raise answer.error
        sentences = answer.to_sentences()
        blank += not sentences
        yield from sentences
    if blank:
        note(f"left out {blank} blank texts, which only JSON Lines can hold")


def _write_sentences(
    sentences: Iterable[Sentence], target: str, backend: Backend, arguments: Namespace
) -> None:
    if target == _MARKED:
        from negation_parsing.reports.terminal import marked_lines

        with atomic_output(arguments.output) as stream:
            stream.writelines(f"{line}\n" for one in sentences for line in marked_lines(one))
        return
    if target in ("starsem", "graph") and backend.phenomena != (NEGATION,):
        if NEGATION not in backend.phenomena:
            raise InputError(f"the {target} format holds only negation; use --to jsonl")
        note(f"the {target} format holds only negation; --to jsonl keeps speculation too")
    write_corpus(sentences, arguments.output, target, arguments.mapping)
