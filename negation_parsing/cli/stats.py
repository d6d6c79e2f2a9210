"""Count a corpus's sentences and its instances of each phenomenon."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from negation_parsing.annotation import PHENOMENA, in_order
from negation_parsing.cli import note, options
from negation_parsing.common.files import print_result
from negation_parsing.corpora import Corpus
from negation_parsing.documents.records import OTHERS_KEY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", help=options.CORPUS_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    options.add_reading(parser)


def run(arguments: Namespace) -> None:
    corpus = options.read_corpus(arguments.corpus, arguments)
    counts = _count(corpus)
    if counts["unlabelled_sentences"]:
        note(f"{corpus.name}: {counts['unlabelled_sentences']} sentences are unlabelled")
    if arguments.json:
        print_result(json.dumps(counts, indent=2))
        return
    for name, totals in counts.pop(OTHERS_KEY, {}).items():
        counts |= {f"{name} {key}": value for key, value in totals.items()}
    for key, value in counts.items():
        print_result(f"{key.replace('_', ' '):<24}{'unlabelled' if value is None else value:>10}")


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
    for name in PHENOMENA:
        counts[f"{name}_sentences"], counts[f"{name}s"] = _sentences_and_instances(corpus, name)
    kinds: Counter[str] = Counter()
    for sentence in corpus:
        for negation in sentence.negations:
            kinds.update(
                affixal_cues=any(
                    piece.text != sentence.tokens[piece.token] for piece in negation.cue
                ),
                multiword_cues=len(negation.cue) > 1,
                empty_scopes=not negation.scope,
                events=bool(negation.event),
            )
    if counts["negations"] is not None:
        for kind in "affixal_cues", "multiword_cues", "empty_scopes", "events":
            counts[kind] = int(kinds[kind])
    targets = [instance.target for sentence in corpus for instance in sentence.all_instances]
    if any(target is not None for target in targets):
        counts["targets"] = sum(map(bool, targets))
    for name in in_order(name for sentence in corpus for name in sentence.annotated):
        if name not in PHENOMENA:
            sentences, instances = _sentences_and_instances(corpus, name)
            others = counts.setdefault(OTHERS_KEY, {})
            others[name] = {"sentences": sentences, "instances": instances}
    return counts


def _sentences_and_instances(corpus: Corpus, phenomenon: str) -> tuple[int | None, int | None]:
    labelled = (sentence for sentence in corpus if phenomenon in sentence.annotated)
    sizes = [len(sentence.instances(phenomenon)) for sentence in labelled]
    return (sum(map(bool, sizes)), sum(sizes)) if sizes else (None, None)
