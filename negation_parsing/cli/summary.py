"""Say what is most often negated in annotate's output, in a corpus, or in raw text.

With --terms, it counts the texts that have each verdict for each concept.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from negation_parsing.annotation import FLAGS
from negation_parsing.cli import model_options, note, options
from negation_parsing.common import file_kinds
from negation_parsing.common.files import (
    atomic_output,
    print_result,
    refuse_output_inside,
    refuse_overwrite,
)
from negation_parsing.documents.entities import keys_with_flags, read_entities
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.labels import lists_reviewed
from negation_parsing.documents.records import ERROR, UNREAD_KEY, dump_record, key_like
from negation_parsing.documents.terms import Terms
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import BadRecord
from negation_parsing.inference.corpus_inputs import is_corpus
from negation_parsing.inference.listing import STANDARD, list_inputs, records_of
from negation_parsing.inference.summary import chart, tables
from negation_parsing.inference.summary.counts import ROWS, Summary
from negation_parsing.inference.summary.rows import Countable
from negation_parsing.inference.summary.verdicts import VerdictSummary
from negation_parsing.inference.tables.csv_writing import csv_output, is_our_header
from negation_parsing.reports.markup import counted
from negation_parsing.text.languages import load_language

_RECORDS_TO_SHOW_A_REVIEW = 100
_SUFFIXES = (".svg", ".html", ".htm", ".csv", ".json")


def add_arguments(parser: ArgumentParser) -> None:
    model_options.add_names(parser, "what annotate reads or writes (default: -, standard input)")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="also write a chart (.svg), a page with both (.html), or the table (.csv, .json)",
    )
    parser.add_argument(
        "--flag",
        default="negated",
        type=str.lower,
        help=f"{', '.join(FLAGS)}, or a phenomenon's name (default: %(default)s)",
    )
    parser.add_argument(
        "--top", type=options.count, metavar="N", help=f"rows (default: {ROWS}, or all of --terms)"
    )
    parser.add_argument(
        "--stems", action="store_true", help="also count stems, as remarkable in unremarkable"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    model_options.add_reading(parser)
    model_options.add_entities_and_cues(parser)
    options.add_annotating(parser)


def run(arguments: Namespace) -> None:
    arguments.model, names = model_options.names(arguments)
    names = names or [STANDARD]
    if arguments.output and file_kinds.suffix_of(arguments.output) not in _SUFFIXES:
        raise InputError("name a .svg, .html, .csv or .json file", arguments.output)
    also_read = model_options.also_read(arguments)
    refuse_output_inside(arguments.output, names)
    refuse_overwrite(arguments.output, [*names, *also_read, options.language_file(arguments)])
    terms, language = model_options.terms(arguments), load_language(arguments.language)
    is_page = file_kinds.suffix_of(arguments.output or "") in (".html", ".htm")
    records = _records(names, arguments)
    if not terms and not arguments.entities:
        first = list(islice(records, _RECORDS_TO_SHOW_A_REVIEW))
        records = chain(first, records)
        reviewed = (key for each in first for key in keys_with_flags(each.fields, lists_reviewed))
        arguments.entities = next(reviewed, None)
        note(
            "these labels were reviewed, so their entities are counted"
            if arguments.entities
            else ""
        )
    summary: Countable
    if terms and (arguments.entities or arguments.flag != "negated"):
        raise InputError("--terms counts verdicts, so it takes no --entities or --flag")
    if terms:
        summary = VerdictSummary(terms, language, is_page)
    else:
        summary = Summary(arguments.flag, arguments.entities, language, is_page, arguments.stems)
    _Counting(summary, terms, arguments).count(records)
    if arguments.output:
        _write(summary, arguments.top, arguments.output)
    if arguments.json:
        print_result(dump_record(summary.to_json(arguments.top)), end="")
    else:
        print_result(tables.as_text(summary, summary.rows(arguments.top)))


def _records(names: list[str], arguments: Namespace) -> Iterator[InputRecord]:
    for name in names:
        if is_corpus(name, arguments.format):
            yield from _corpus_records(name, arguments.brat_types, arguments.language)
        else:
            yield from records_of(list_inputs([name], note), model_options.reading(arguments))


def _corpus_records(
    name: str, brat_types: str | None, language: str | None
) -> Iterator[InputRecord]:
    from negation_parsing.corpora import read_corpus
    from negation_parsing.corpora.base import by_source
    from negation_parsing.corpora.formats.jsonl import document_of

    corpus = read_corpus(name, brat_types=brat_types, language=language)
    note(corpus.dropped_report())
    for sentences in by_source(corpus):
        yield InputRecord(document_of(sentences).to_json(), sentences[0].location)


class _Counting:
    """Uses a record's stored annotation. Annotates it first if it has none, or a model is named."""

    def __init__(self, summary: Countable, terms: Terms | None, arguments: Namespace) -> None:
        self._summary, self._terms, self._arguments = summary, terms, arguments
        self._unread: Counter[str] = Counter()
        self._trusts_records = not any(
            (arguments.model, arguments.cues, arguments.barred_cues, arguments.threshold)
        )
        self._bad_records = 0

    def count(self, records: Iterable[InputRecord]) -> None:
        unannotated = self._unannotated(records)
        if first := list(islice(unannotated, 1)):
            self._annotate(chain(first, unannotated))
        options.note_unanswered(self._unread)
        if self._bad_records:
            note(f"left out {counted(self._bad_records, 'bad record')}")

    def _unannotated(self, records: Iterable[InputRecord]) -> Iterator[InputRecord]:
        for record in records:
            if record.has_header and is_our_header([*record.fields]):
                raise InputError(
                    "annotate's CSV repeats a text in several rows; give its JSON Lines or Parquet",
                    record.location,
                )
            may_be_read_now = self._arguments.language and record.fields.get(UNREAD_KEY)
            if record.has_header or record.fault or may_be_read_now or not self._trusts_records:
                yield record
            elif self._summary.can_count(record.fields) and self._is_of_the_column(record):
                self._add(record.fields, record)
            elif isinstance(record.fields.get(ERROR), str) and not self._is_readable(record):
                self._bad_records += 1
            else:
                yield record

    def _is_of_the_column(self, record: InputRecord) -> bool:
        """Whether its stored annotation is of the text that was asked about."""
        text = record.fields.get(key_like(self._arguments.text_column or "text", record.fields))
        return not isinstance(text, str) or text == record.fields["text"]

    def _is_readable(self, record: InputRecord) -> bool:
        """Whether a record could be annotated. If not, an ``error`` in it was reported before."""
        try:
            document = record.document(self._summary.language, self._arguments.text_column)
            if key := self._arguments.entities:
                read_entities(document.fields, key, document.text, record.optional_keys)
        except InputError:
            return False
        return True

    def _annotate(self, records: Iterable[InputRecord]) -> None:
        arguments, phenomenon = self._arguments, self._summary.phenomenon
        model = model_options.load(arguments)
        if phenomenon not in model.phenomena:
            raise InputError(
                f"the model does not mark {phenomenon}, only {', '.join(model.phenomena)}"
            )
        self._summary.language = model.language
        annotated = 0
        for _, result in model_options.answers(model, records, self._terms, arguments):
            if isinstance(result, BadRecord):
                self._fail(result.error)
            else:
                annotated += 1
                self._summary.add_answer(result)
                self._unread.update(filter(None, [result.unread_because]))
        if self._trusts_records:
            texts = counted(annotated, "text")
            note(f"the packaged model read {texts} that had no {phenomenon} annotation")

    def _add(self, record: Mapping[str, Any], given: InputRecord) -> None:
        try:
            self._summary.add(record, given.optional_keys)
            if isinstance(reason := record.get(UNREAD_KEY), str):
                self._unread[reason] += 1
        except InputError as error:
            self._fail(error.at(given.location))

    def _fail(self, error: InputError) -> None:
        if self._arguments.on_error == "stop":
            raise error
        self._bad_records += 1


def _write(summary: Countable, top: int | None, output: str) -> None:
    rows, suffix = summary.rows(top), file_kinds.suffix_of(output)
    if suffix == ".csv":
        with csv_output(output) as stream:
            tables.write_csv(summary, rows, stream)
        return
    with atomic_output(output) as stream:
        if suffix == ".json":
            stream.write(dump_record(summary.to_json(top)))
        else:
            stream.write((chart.as_svg if suffix == ".svg" else chart.as_page)(summary, rows))
