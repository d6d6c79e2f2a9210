"""Mark negation in text files, folders, JSON, CSV, Parquet, a corpus or standard input."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice

from negation_parsing.annotation import Sentence
from negation_parsing.cli import annotate_output, model_options, note, options
from negation_parsing.common import file_kinds
from negation_parsing.common.files import refuse_output_inside, refuse_overwrite
from negation_parsing.errors import InputError
from negation_parsing.inference.answers import counting_unanswered
from negation_parsing.inference.corpus_inputs import is_corpus
from negation_parsing.inference.listing import STANDARD, list_inputs, records_of
from negation_parsing.inference.model_interface import BATCH_SIZE
from negation_parsing.text.languages import ENGLISH


def add_arguments(parser: ArgumentParser) -> None:
    model_options.add_names(parser, "files or folders, or one corpus (default: -, standard input)")
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        default=STANDARD,
        help="a name such as out.csv, out.parquet or out.jsonl.gz (default: standard output)",
    )
    model_options.add_reading(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        type=str.lower,
        help="jsonl, json, csv, tsv, parquet, marked (for reading), or any format that convert "
        "writes, such as brat (default: by OUT's name, else jsonl, or a corpus's own format)",
    )
    model_options.add_entities_and_cues(parser)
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
    if arguments.gold_cues:
        if arguments.format not in (None, "corpus", "jsonl"):
            raise InputError(f"--gold-cues needs a corpus, and {arguments.format} holds no cues")
        if arguments.cues or arguments.barred_cues:
            raise InputError("--gold-cues keeps the corpus's cues, so it takes no list of others")
        arguments.format = "corpus"
    arguments.model, names = model_options.names(arguments)
    names = names or [STANDARD]
    arguments.to = file_kinds.output_format(arguments.output, arguments.to)
    refuse_overwrite(arguments.output, model_options.also_read(arguments))
    refuse_output_inside(arguments.output, names)
    corpora = [name for name in names if is_corpus(name, arguments.format)]
    if corpora and len(names) > 1:
        raise InputError("a corpus must be the only input", corpora[0])
    if corpora:
        _annotate_corpus(corpora[0], arguments)
    else:
        _annotate_texts(names, arguments)


def _annotate_texts(names: list[str], arguments: Namespace) -> None:
    target = arguments.to or file_kinds.JSONL
    annotate_output.check_format(target, arguments)
    files = list_inputs(names, note)
    refuse_overwrite(arguments.output, [file.path or STANDARD for file in files])
    records = records_of(files, model_options.reading(arguments))
    terms = model_options.terms(arguments)
    # Loading takes a while, so a file that cannot be read is reported before it.
    first = list(islice(records, 1))
    if first and first[0].fault and arguments.on_error == "stop":
        raise InputError(first[0].fault, first[0].location)
    model = model_options.load(arguments, arguments.device, arguments.batch_size)
    unanswered: Counter[str] = Counter()
    answers = model_options.answers(model, chain(first, records), terms, arguments)
    answers = counting_unanswered(answers, unanswered)
    paths = [file.path for file in files if file.path]
    annotate_output.write_answers(answers, target, model, paths, arguments, terms)
    options.note_unanswered(unanswered)


def _annotate_corpus(name: str, arguments: Namespace) -> None:
    from negation_parsing.corpora import read_corpus

    if name == STANDARD:
        raise InputError("a corpus must be a file or a folder, not standard input")
    for_texts = {
        "--text-column": arguments.text_column,
        "--on-error record": arguments.on_error == "record",
        "--encoding": arguments.encoding,
        "--entities": arguments.entities,
        "--terms": arguments.terms,
    }
    for option, is_given in for_texts.items():
        if is_given:
            raise InputError(f"{option} does not apply to a corpus", name)
    refuse_overwrite(arguments.output, [name])
    read = partial(read_corpus, name, arguments.mapping, brat_types=arguments.brat_types)
    # Loading takes a while, so the corpus's faults are reported before its language is known.
    corpus = read()
    note(corpus.dropped_report())
    target = arguments.to or annotate_output.default_for(corpus.format, arguments.output)
    annotate_output.check_format(target, arguments)
    model = model_options.load(arguments, arguments.device, arguments.batch_size)
    if model.language != ENGLISH:
        corpus = read(language=model.language)
    predictions = model.annotate_sentences(corpus, arguments.gold_cues)
    counted = model_options.with_progress(predictions, " sentences", len(corpus))
    sentences = _with_other_phenomena(corpus.sentences, counted)
    annotate_output.write_sentences(sentences, target, model, arguments)
    labelled = {phenomenon for sentence in corpus for phenomenon in sentence.annotated}
    kept = sorted(labelled.difference(model.phenomena))
    if kept and annotate_output.holds_all_phenomena(target):
        note(f"the {' and '.join(kept)} in the output is the corpus's own, not this model's")


def _with_other_phenomena(
    given: Iterable[Sentence], predictions: Iterable[Sentence]
) -> Iterator[Sentence]:
    """A model replaces only the phenomena that it marks."""
    for sentence, prediction in zip(given, predictions, strict=True):
        yield prediction.with_annotation({**sentence.annotation, **prediction.annotation})
