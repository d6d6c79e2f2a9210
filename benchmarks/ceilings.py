"""Count the gold negations that each mapping loses in a round trip, on each corpus."""

import argparse
import json
import sys

from experiment_sets import CORPORA
from recorded import RESULTS

from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.mappings import Mapping
from negation_parsing.syntax.trees import with_trees

FORMAT_VERSION = 1
_MAPPINGS = ("direct", "nested", "span_like", "simple_span", "syntactic", "syntactic_direct")


def _count(corpus: str, trees: str) -> dict[str, object]:
    sentences = [
        (reannotate(one) if CORPORA[corpus].reannotated else one)
        for one in read_corpus(CORPORA[corpus].corpus)
        if one.negations
    ]
    parsed = with_trees(sentences, trees)
    lost = {name: sum(map(Mapping.by_name(name).count_lost, parsed)) for name in _MAPPINGS}
    return {"negations": sum(len(one.negations) for one in parsed), "lost": lost}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trees",
        default="$NEGATION_RUNS/ud_minilm_seed1/model.tar.gz",
        help="a UD parser's archive, or CoNLL-U (default: %(default)s)",
    )
    trees = parser.parse_args().trees
    try:
        corpora = {corpus: _count(corpus, trees) for corpus in CORPORA}
    except InputError as error:
        sys.exit(f"error: {error}")
    with atomic_output(RESULTS / "ceilings.json") as stream:
        result = {"format_version": FORMAT_VERSION, "trees": trees, "corpora": corpora}
        stream.write(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main()
