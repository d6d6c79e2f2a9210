"""Write a corpus in another format, or in another annotation scheme."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from negation_parsing.annotation import NEGATION, NOT_IN_WORD, PHENOMENA, Sentence
from negation_parsing.cli import note, options
from negation_parsing.conversion.sherlock import SCHEME, to_sherlock
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.corpora.formats import jsonl
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.corpora.writing import WRITABLE_FORMATS
from negation_parsing.errors import InputError
from negation_parsing.mappings import Mapping
from negation_parsing.syntax.trees import with_trees

_FORMAT_OF_SUFFIX = dict.fromkeys(jsonl.SUFFIXES, "jsonl")
_ONE_PHENOMENON_FORMATS = ("starsem", "graph")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help=options.CORPUS_HELP)
    parser.add_argument(
        "output", metavar="OUT", help="a file, - for standard output, or for brat a folder"
    )
    parser.add_argument(
        "--to",
        choices=WRITABLE_FORMATS,
        type=str.lower,
        help="the format to write (default: jsonl if OUT ends in .jsonl, else starsem)",
    )
    options.add_mapping(parser, "how to encode or decode a graph file")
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
    parser.add_argument(
        "--phenomenon",
        choices=PHENOMENA,
        default=NEGATION,
        help="what goes into starsem or graph, which hold only one (default: %(default)s)",
    )


def run(arguments: Namespace) -> None:
    mapping = Mapping.by_name(arguments.mapping)
    corpus = read_corpus(arguments.input, mapping)
    note(corpus.dropped_report())
    target = arguments.to or _FORMAT_OF_SUFFIX.get(Path(arguments.output).suffix.lower(), "starsem")
    sentences = corpus.sentences
    if arguments.reannotated:
        if not any(one.parses for one in sentences):
            raise InputError("--reannotated needs a *SEM file with its parse column", corpus.name)
        sentences = list(map(reannotate, sentences))
    _check_trees(arguments, target == "graph" and mapping.needs_trees)
    conversion = None
    if arguments.scheme:
        if arguments.phenomenon != NEGATION:
            raise InputError("--scheme converts negation alone; leave out --phenomenon")
        corpus.require(NEGATION)
        conversion = to_sherlock(sentences, arguments.trees, workers=arguments.workers)
        sentences = conversion.sentences
    left_out = 0
    if target in _ONE_PHENOMENON_FORMATS:
        left_out = sum(len(one.speculations) for one in sentences)
        if arguments.phenomenon != NEGATION:
            corpus.require(arguments.phenomenon)
            left_out = 0
            sentences = [one.with_annotation({NEGATION: one.speculations}) for one in sentences]
    if arguments.trees and not arguments.scheme:
        sentences = with_trees(sentences, arguments.trees)
        for one in sentences:
            if one.negations and not one.syntax:
                raise InputError(f"no tree in {arguments.trees} has these tokens", one.location)
    write_corpus(sentences, arguments.output, target, mapping)
    if conversion:
        note(conversion.report())
    if left_out:
        note(f"left out {left_out} speculations; --to jsonl or --phenomenon keeps them")
    if target == "graph" and (lost := sum(map(mapping.count_lost, sentences))):
        note(f"the {arguments.mapping} mapping cannot hold {lost} {arguments.phenomenon}s exactly")
    if target not in _ONE_PHENOMENON_FORMATS:
        note(_misplaced_report(sentences))


def _check_trees(arguments: Namespace, syntactic: bool) -> None:
    if arguments.scheme and syntactic:
        raise InputError("--scheme and a syntactic --mapping need different trees; convert twice")
    if not arguments.trees:
        return
    if not (arguments.scheme or syntactic):
        raise InputError(
            "--trees applies only to --to graph with a syntactic --mapping, or to --scheme"
        )
    if Path(arguments.trees).resolve() == Path(arguments.output).resolve():
        raise InputError("the output would replace its trees; name another file", arguments.output)


def _misplaced_report(sentences: Iterable[Sentence]) -> str:
    cells = [
        f"{sentence.location}: {piece.text!r} for {sentence.tokens[piece.token]!r}"
        for sentence in sentences
        for one in sentence.negations
        for piece in (*one.cue, *one.scope, *one.event)
        if piece.start == NOT_IN_WORD
    ]
    if not cells:
        return ""
    return (
        f"{len(cells)} cells hold text that is not in their word, and became the whole word, less "
        f"an affixal cue (the first is in the sentence at {cells[0]})"
    )
