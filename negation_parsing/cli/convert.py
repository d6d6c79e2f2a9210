"""Write a corpus in another format, or in another annotation scheme."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from negation_parsing.annotation import NEGATION, NOT_IN_WORD, Sentence
from negation_parsing.cli import note, options
from negation_parsing.common.files import refuse_overwrite
from negation_parsing.conversion.sherlock import SCHEME, to_sherlock
from negation_parsing.corpora import Corpus, write_corpus
from negation_parsing.corpora.reading import files_of
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.corpora.writing import (
    WRITABLE_FORMATS,
    format_for_output,
    left_out_report,
    writable_format,
)
from negation_parsing.errors import InputError
from negation_parsing.inference.trees import with_trees
from negation_parsing.mappings import Mapping
from negation_parsing.text.languages import ENGLISH, load_language
from negation_parsing.text.learned_affixes import learn_affixes

_FORMATS_OF_OFFSETS = ("jsonl", "json", "brat")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help=options.CORPUS_HELP)
    parser.add_argument(
        "output", metavar="OUT", help="a file, - for standard output, or for brat a folder"
    )
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        type=str.lower,
        help=f"the format to write: {', '.join(WRITABLE_FORMATS)} or your own "
        "(default: jsonl or json if OUT ends so, else starsem)",
    )
    options.add_reading(parser, "how to encode or decode a graph file")
    options.add_trees(parser, "; with --scheme: bracketed constituency trees")
    parser.add_argument(
        "--scheme",
        choices=[SCHEME],
        type=str.lower,
        help="convert cues and scopes from BioScope's or SFU's scheme to ConanDoyle-neg's",
    )
    options.add_parser_workers(parser)
    parser.add_argument(
        "--reannotated",
        action="store_true",
        help="split ConanDoyle-neg's cues like 'neither ... nor', as the thesis does",
    )
    options.add_phenomenon(parser, "what goes into a format that holds only one, as starsem does")


def run(arguments: Namespace) -> None:
    format_name = format_for_output(arguments.output, arguments.to)
    holds_all = writable_format(format_name).holds_all_phenomena
    language = load_language(arguments.language)
    if arguments.scheme and language != ENGLISH:
        raise InputError("the rules of --scheme are for English; leave out --language")
    mapping = Mapping.by_name(arguments.mapping, language.affixes)
    _check_trees(arguments, format_name == "graph" and mapping.needs_trees)
    inputs = [*files_of(arguments.input), arguments.trees, arguments.brat_types]
    refuse_overwrite(arguments.output, [*inputs, options.language_file(arguments)])

    corpus = options.read_corpus(arguments.input, arguments)
    sentences, reports = _in_chosen_scheme(corpus, arguments)
    reports.append(left_out_report(sentences, format_name, arguments.phenomenon))
    if not holds_all and arguments.phenomenon != NEGATION:
        corpus.require(arguments.phenomenon)
        sentences = [
            sentence.with_annotation({NEGATION: sentence.instances(arguments.phenomenon)})
            for sentence in sentences
        ]
    if arguments.trees and not arguments.scheme:
        sentences = _with_required_trees(sentences, arguments.trees)
    if format_name == "graph":
        mapping = Mapping.by_name(arguments.mapping, learn_affixes(sentences, language.affixes))
    write_corpus(sentences, arguments.output, format_name, mapping)

    for report in reports:
        note(report)
    if format_name == "graph" and (lost := sum(map(mapping.count_lost, sentences))):
        note(f"the {arguments.mapping} mapping cannot hold {lost} {arguments.phenomenon}s exactly")
    if format_name in _FORMATS_OF_OFFSETS:
        note(_misplaced_report(sentences))


def _in_chosen_scheme(corpus: Corpus, arguments: Namespace) -> tuple[list[Sentence], list[str]]:
    """The sentences after --reannotated and --scheme, and the latter's report."""
    sentences = corpus.sentences
    if arguments.reannotated:
        if not any(sentence.parses for sentence in sentences):
            raise InputError("--reannotated needs a *SEM file with its parse column", corpus.name)
        sentences = list(map(reannotate, sentences))
    if not arguments.scheme:
        return sentences, []
    if arguments.phenomenon != NEGATION:
        raise InputError("--scheme converts negation alone; leave out --phenomenon")
    corpus.require(NEGATION)
    conversion = to_sherlock(sentences, arguments.trees, workers=arguments.workers)
    return conversion.sentences, [conversion.report()]


def _with_required_trees(sentences: list[Sentence], trees: str) -> list[Sentence]:
    sentences = with_trees(sentences, trees)
    for sentence in sentences:
        if sentence.negations and not sentence.syntax:
            raise InputError(f"no tree in {trees} has these tokens", sentence.location)
    return sentences


def _check_trees(arguments: Namespace, syntactic: bool) -> None:
    if arguments.scheme and syntactic:
        raise InputError("--scheme and a syntactic --mapping need different trees; convert twice")
    if arguments.trees and not (arguments.scheme or syntactic):
        raise InputError(
            "--trees applies only to --to graph with a syntactic --mapping, or to --scheme"
        )


def _misplaced_report(sentences: Iterable[Sentence]) -> str:
    cells = [
        f"{sentence.location}, token {piece.token}"
        for sentence in sentences
        for instance in sentence.all_instances
        for piece in (*instance.cue, *instance.scope, *instance.event)
        if piece.start == NOT_IN_WORD
    ]
    if not cells:
        return ""
    return (
        f"{len(cells)} cells hold text that is not in their word, and became the whole word, less "
        f"an affixal cue (the first is in the sentence at {cells[0]})"
    )
