"""Count the gold negations that each mapping loses in a round trip, on each corpus."""

import argparse

from benchmarks.evaluations import CORPORA
from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.inference.trees import with_trees
from negation_parsing.mappings import Mapping

RECORD = "ceilings"
_MAPPINGS = ("direct", "nested", "span_like", "simple_span", "syntactic", "syntactic_direct")


def _count(corpus: str, trees: str) -> dict[str, object]:
    evaluation = CORPORA[corpus]
    sentences = [sentence for sentence in read_corpus(evaluation.corpus) if sentence.negations]
    if evaluation.reannotated:
        sentences = list(map(reannotate, sentences))
    parsed = with_trees(sentences, trees)
    lost = {name: sum(map(Mapping.by_name(name).count_lost, parsed)) for name in _MAPPINGS}
    return {"negations": sum(len(sentence.negations) for sentence in parsed), "lost": lost}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trees",
        default="$NEGATION_RUNS/ud_minilm_seed1/model.tar.gz",
        help="a UD parser's archive, or CoNLL-U (default: %(default)s)",
    )
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    corpora = {corpus: _count(corpus, arguments.trees) for corpus in CORPORA}
    write_result(RECORD, {"trees": arguments.trees, "corpora": corpora}, arguments.record)
