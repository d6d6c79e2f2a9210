"""Writing `annotate`'s answers. Corpus formats are imported only when one is asked for."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.cli import note
from negation_parsing.common import file_kinds
from negation_parsing.common.file_kinds import CSV, JSON, JSONL, PARQUET, TSV
from negation_parsing.common.files import atomic_output
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.records import dump_record
from negation_parsing.documents.terms import Terms
from negation_parsing.errors import InputError, import_extra
from negation_parsing.inference.answers import Answer, BadRecord
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.inference.tables.cohort_writing import write_cohort
from negation_parsing.inference.tables.columns import AnswerColumns
from negation_parsing.inference.tables.csv_writing import csv_output, write_csv
from negation_parsing.inference.tables.json_writing import write_json
from negation_parsing.inference.tables.parquet_writing import write_parquet
from negation_parsing.mappings import Mapping

_BRAT, _MARKED = "brat", "marked"
_TABLES = (JSONL, JSON, CSV, TSV, PARQUET)
# The others are those of `writable_formats`.
_NOT_CORPORA = (*_TABLES, _MARKED)


def default_for(corpus_format: str, output: str) -> str:
    """A corpus comes back in its own format, if that can be written there."""
    from negation_parsing.corpora.writing import writable_formats

    is_one_file = output == "-" or file_kinds.is_gzip_name(output)
    if corpus_format not in writable_formats() or (corpus_format == _BRAT and is_one_file):
        return JSONL
    return corpus_format


def holds_all_phenomena(target: str) -> bool:
    if target in _NOT_CORPORA:
        return True
    from negation_parsing.corpora.writing import writable_formats

    return writable_formats()[target].holds_all_phenomena


def check_format(target: str, arguments: Namespace) -> None:
    """Refuse now what would otherwise fail after the model's work."""
    if target not in _NOT_CORPORA:
        from negation_parsing.corpora.writing import writable_formats

        if target not in writable_formats():
            known = ", ".join(dict.fromkeys([*_NOT_CORPORA, *writable_formats()]))
            raise InputError(f"cannot write the format {target!r}; choose from {known}")
    for_tables = {
        "--entities": arguments.entities,
        "--terms": arguments.terms,
        "--on-error record": arguments.on_error == "record",
    }
    for option, is_given in for_tables.items():
        if is_given and target not in _TABLES:
            raise InputError(f"{option} needs JSON Lines, CSV or Parquet output")
    if target in (CSV, TSV) and arguments.entities and arguments.terms:
        raise InputError("a CSV has rows for --entities or for --terms; write JSON Lines for both")
    if target == "graph" and Mapping.by_name(arguments.mapping).needs_trees:
        raise InputError(
            f"graphs in the {arguments.mapping} mapping need trees; write --to jsonl, and "
            "convert that"
        )
    if target == PARQUET:
        import_extra("pyarrow", "parquet")


def write_answers(
    answers: Iterable[Answer],
    target: str,
    model: DocumentModel,
    inputs: Sequence[Path],
    arguments: Namespace,
    terms: Terms | None = None,
) -> None:
    """Write the answers in the format `target`. `inputs` are the files that they came from."""
    options = arguments.on_error == "record", arguments.entities, arguments.text_column, terms
    columns = AnswerColumns(model.phenomena, model.marks_targets, *options)
    if target == JSONL:
        with atomic_output(arguments.output) as stream:
            for _, result in answers:
                stream.write(dump_record(result.to_json()))
                # A pipe's reader may be waiting. In gzip, each flush would cost space.
                if not file_kinds.is_gzip_name(arguments.output):
                    stream.flush()
    elif target == JSON:
        with atomic_output(arguments.output) as stream:
            write_json(answers, stream)
    elif target == PARQUET:
        with atomic_output(arguments.output) as stream:
            if stream.isatty():
                raise InputError("a terminal cannot show Parquet; name a file with -o")
            write_parquet(answers, stream.buffer, columns, inputs)
    elif target in _TABLES:
        with csv_output(arguments.output) as stream:
            write = write_cohort if terms else write_csv
            write(answers, stream, columns, "\t" if target == TSV else ",")
    else:
        write_sentences(_sentences(answers, keeps_unread=target == _BRAT), target, model, arguments)


def write_sentences(
    sentences: Iterable[Sentence], target: str, model: DocumentModel, arguments: Namespace
) -> None:
    if target in _TABLES:
        from negation_parsing.corpora.base import by_source
        from negation_parsing.corpora.formats.jsonl import document_of

        answers = (
            Answer(InputRecord({}, run[0].location), document_of(run))
            for run in by_source(sentences)
        )
        write_answers(answers, target, model, (), arguments)
    elif target == _MARKED:
        from negation_parsing.reports.terminal import marked_lines

        with atomic_output(arguments.output) as stream:
            for sentence in sentences:
                stream.writelines(f"{line}\n" for line in marked_lines(sentence))
    else:
        _write_corpus(sentences, target, model, arguments)


def _write_corpus(
    sentences: Iterable[Sentence], target: str, model: DocumentModel, arguments: Namespace
) -> None:
    from negation_parsing.corpora.writing import LeftOut, write_corpus

    if not holds_all_phenomena(target) and NEGATION not in model.phenomena:
        raise InputError(f"the {target} format holds only negation; use --to jsonl")
    mapping = Mapping.by_name(arguments.mapping, model.affixes)
    left_out = LeftOut(target)
    write_corpus(left_out.counting(sentences), arguments.output, target, mapping)
    note(left_out.report())


def _sentences(answers: Iterable[Answer], keeps_unread: bool) -> Iterator[Sentence]:
    """In most formats, an unread text would look like one that has no cue."""
    blank = unread = 0
    for given, result in answers:
        if isinstance(result, BadRecord):
            raise result.error
        if result.unread_because and not keeps_unread:
            unread += 1
            continue
        try:
            sentences = result.with_stored_annotation().to_sentences()
        except InputError as error:
            raise error.at(given.location) from None
        blank += not sentences
        yield from sentences
    if blank:
        note(f"left out {blank} blank texts, which only JSON Lines, CSV and Parquet can hold")
    if unread:
        note(f"left out {unread} unread texts, which JSON Lines, CSV and Parquet can hold")
