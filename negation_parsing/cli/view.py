"""Write one self-contained page that shows cues, scopes, events, flags and each mapping's graph.

With --gold, the page puts gold beside the system's output under a chart of the kinds of error.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from negation_parsing.cli import note, options
from negation_parsing.common.files import atomic_output, refuse_overwrite
from negation_parsing.inference.trees import with_trees
from negation_parsing.reports.page import page_html


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.CORPUS_HELP)
    parser.add_argument("--gold", help="a corpus with the right annotation of the same sentences")
    parser.add_argument(
        "-o", "--output", required=True, metavar="PAGE", help="a file, or - for standard output"
    )
    options.add_reading(parser, "the graph to show first, and how to decode a graph file")
    options.add_trees(parser)


def run(arguments: Namespace) -> None:
    inputs = [arguments.file, arguments.gold, arguments.trees, arguments.brat_types]
    refuse_overwrite(arguments.output, [*inputs, options.language_file(arguments)])
    corpus = options.read_corpus(arguments.file, arguments)
    gold = None if arguments.gold is None else options.read_corpus(arguments.gold, arguments)
    if arguments.trees:
        corpus = replace(corpus, sentences=with_trees(corpus.sentences, arguments.trees))
        if gold:
            gold = replace(gold, sentences=with_trees(gold.sentences, arguments.trees))
    with atomic_output(arguments.output) as stream:
        stream.writelines(page_html(corpus, gold, arguments.mapping, arguments.language))
    if unlabelled := sum(not sentence.annotated for sentence in corpus):
        note(f"{corpus.name}: {unlabelled} sentences are unlabelled; annotate marks them")
