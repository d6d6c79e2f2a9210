"""Count a corpus's sentences, negations and speculations."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from negation_parsing.annotation import NEGATION, SPECULATION
from negation_parsing.cli import note, options
from negation_parsing.corpora import Corpus, read_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", help=options.CORPUS_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options.add_mapping(parser)


def run(arguments: Namespace) -> None:
    corpus = read_corpus(arguments.corpus, arguments.mapping)
    note(corpus.dropped_report())
    counts = _count(corpus)
    if counts["unlabelled_sentences"]:
        note(f"{corpus.name}: {counts['unlabelled_sentences']} sentences are unlabelled")
    if arguments.json:
        print(json.dumps(counts, indent=2))
        return
    for key, value in counts.items():
        print(f"{key.replace('_', ' '):<24}{'unlabelled' if value is None else value:>10}")


def _count(corpus: Corpus) -> dict[str, Any]:
    """A phenomenon that no sentence is labelled for counts as None, not as zero."""
    counts: dict[str, Any] = {
        "format": corpus.format,
        "sentences": len(corpus),
        "tokens": sum(len(sentence.tokens) for sentence in corpus),
        "longest_sentence": max(len(sentence.tokens) for sentence in corpus),
        "dropped_sentences": len(corpus.dropped),
        "unlabelled_sentences": sum(not sentence.annotated for sentence in corpus),
    }
    for phenomenon in NEGATION, SPECULATION:
        sizes = [len(one.instances(phenomenon)) for one in corpus if phenomenon in one.annotated]
        counts[f"{phenomenon}_sentences"] = sum(map(bool, sizes)) if sizes else None
        counts[f"{phenomenon}s"] = sum(sizes) if sizes else None
    kinds: Counter[str] = Counter()
    for sentence in corpus:
        for negation in sentence.negations:
            kinds.update(
                affixal_cues=any(p.text != sentence.tokens[p.token] for p in negation.cue),
                multiword_cues=len(negation.cue) > 1,
                empty_scopes=not negation.scope,
                events=bool(negation.event),
            )
    if counts["negations"] is not None:
        for kind in "affixal_cues", "multiword_cues", "empty_scopes", "events":
            counts[kind] = int(kinds[kind])
    return counts
