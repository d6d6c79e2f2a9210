"""Write one self-contained page, of documents to review or of a corpus's sentences and graphs.

On a page of documents, a reviewer corrects the entities' flags, and saves them as labels.
With --gold, the page puts gold beside the system's output under a chart of the kinds of error.
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from negation_parsing.cli import note, options
from negation_parsing.common.files import atomic_output, refuse_overwrite
from negation_parsing.errors import InputError
from negation_parsing.inference.review_documents import holds_documents, review_documents
from negation_parsing.inference.tables.reading import Reading
from negation_parsing.inference.trees import with_trees
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.reports.markup import counted
from negation_parsing.reports.page import page_html
from negation_parsing.reports.review import review_html
from negation_parsing.text.languages import load_language


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=options.CORPUS_HELP)
    parser.add_argument("--gold", help="a corpus with the right annotation of the same sentences")
    parser.add_argument(
        "-o", "--output", required=True, metavar="PAGE", help="a file, or - for standard output"
    )
    parser.add_argument(
        "--entities", metavar="KEY", help="the entities to review (default: all that have flags)"
    )
    parser.add_argument("--text-column", metavar="NAME", help="with --entities: the key to read")
    parser.add_argument(
        "--sentences", action="store_true", help="draw documents as a corpus, with their graphs"
    )
    options.add_reading(parser, "the graph to show first, and how to decode a graph file")
    options.add_trees(parser)


def run(arguments: Namespace) -> None:
    inputs = [arguments.file, arguments.gold, arguments.trees, arguments.brat_types]
    refuse_overwrite(arguments.output, [*inputs, options.language_file(arguments)])
    language = load_language(arguments.language)
    by_sentence = arguments.sentences or arguments.gold or arguments.trees
    if arguments.entities and by_sentence:
        raise InputError("--entities reviews documents, without --sentences, --gold or --trees")
    by_sentence = by_sentence or arguments.mapping != DEFAULT_MAPPING
    if arguments.entities or (not by_sentence and holds_documents(arguments.file, language)):
        documents = review_documents(
            arguments.file,
            arguments.entities,
            Reading(column=arguments.text_column, note=note),
            language,
        )
        with atomic_output(arguments.output) as stream:
            stream.writelines(review_html(documents, arguments.file))
    else:
        _write_sentences(arguments)


def _write_sentences(arguments: Namespace) -> None:
    corpus = options.read_corpus(arguments.file, arguments)
    gold = None if arguments.gold is None else options.read_corpus(arguments.gold, arguments)
    if arguments.trees:
        corpus = replace(corpus, sentences=with_trees(corpus.sentences, arguments.trees))
        if gold:
            gold = replace(gold, sentences=with_trees(gold.sentences, arguments.trees))
    with atomic_output(arguments.output) as stream:
        stream.writelines(page_html(corpus, gold, arguments.mapping, arguments.language))
    if unlabelled := sum(not sentence.annotated for sentence in corpus):
        note(f"{corpus.name}: {counted(unlabelled, 'unlabelled sentence')}; annotate marks those")
