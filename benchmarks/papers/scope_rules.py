"""Score the scope rules on ConanDoyle-neg with gold cues, beside the published figures.

This needs `negation-parsing download --also ajpar`.
"""

import argparse
from collections import Counter
from typing import Any

from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.conversion import MODIFIED, RULE_SETS, resolve, trees_for
from negation_parsing.conversion.resolver import RuleSet
from negation_parsing.corpora import Corpus, read_corpus
from negation_parsing.scoring import score

RECORD = "scope_rules"

_AJPAR = "$NEGATION_DATA/cd-sco-ajpar/cd-sco-ajpar"
_SHARED_TASK = "$NEGATION_DATA/starsem-st-2012-data"
_CORPORA = {
    ("test", "Attach-Juxtapose"): f"{_AJPAR}-test-merged-GOLD.txt",
    ("test", "Reranking"): f"{_SHARED_TASK}#test",
    ("dev", "Attach-Juxtapose"): f"{_AJPAR}-dev.txt",
    ("dev", "Reranking"): f"{_SHARED_TASK}#dev",
    ("train", "Attach-Juxtapose"): f"{_AJPAR}-training.txt",
    ("train", "Reranking"): f"{_SHARED_TASK}#train",
}
_HEADLINE = "test", "Attach-Juxtapose"
MEASURES = ("scope_tokens", "scopes_cue_match")
_ALL_TOKENS = "scope_full_cue"
SCORES = ("precision", "recall", "f1")

# The system of Yoshida et al., "Revisiting Syntax-Based Approach in Negation Scope Resolution":
# precision, recall and F1 for each of the measures.
_PUBLISHED = {
    ("test", "Attach-Juxtapose", "modified"): ((90.62, 94.68, 92.61), (98.94, 74.70, 85.13)),
    ("test", "Attach-Juxtapose", "original"): ((88.70, 95.24, 91.85), (98.90, 72.29, 83.53)),
    ("test", "Reranking", "modified"): ((86.87, 93.07, 89.86), (97.21, 69.88, 81.31)),
    ("test", "Reranking", "original"): ((85.48, 93.63, 89.37), (97.14, 68.27, 80.19)),
    ("dev", "Attach-Juxtapose", "modified"): ((86.66, 90.58, 88.58), (100.0, 71.43, 83.33)),
    ("dev", "Attach-Juxtapose", "original"): ((85.79, 90.95, 88.29), (100.0, 70.24, 82.52)),
    ("dev", "Reranking", "modified"): ((84.89, 88.80, 86.80), (100.0, 67.86, 80.85)),
    ("dev", "Reranking", "original"): ((84.06, 89.17, 86.54), (100.0, 66.67, 80.00)),
    ("train", "Attach-Juxtapose", "modified"): ((87.36, 93.94, 90.53), (99.27, 76.44, 86.37)),
    ("train", "Attach-Juxtapose", "original"): ((86.68, 94.10, 90.24), (99.24, 74.07, 84.83)),
    ("train", "Reranking", "modified"): ((83.36, 93.48, 88.13), (97.71, 72.04, 82.93)),
    ("train", "Reranking", "original"): ((82.64, 93.72, 87.83), (97.65, 70.24, 81.71)),
}


def _apply(gold: Corpus, rules: RuleSet) -> tuple[list[Sentence], Counter[str]]:
    """The rules' answers, and how many cues each rule fired for."""
    system = []
    fired: Counter[str] = Counter()
    for sentence, tree in zip(gold, trees_for(gold.sentences), strict=True):
        cues = [negation.cue for negation in sentence.negations]
        resolutions = [resolve(tree, cue, rules, sentence.tokens) for cue in cues]
        negations = [Negation(resolution.cue, resolution.scope) for resolution in resolutions]
        system.append(sentence.with_annotation({NEGATION: negations}))
        fired.update(name for resolution in resolutions for name in set(resolution.fired))
    return system, fired


def _official(gold: Corpus, rules: RuleSet) -> dict[str, dict[str, float]]:
    rows = score(gold, _apply(gold, rules)[0], suite="official").figures["rows"]
    return {name: {key: rows[name][key] for key in SCORES} for name in MEASURES}


def measure() -> dict[str, Any]:
    corpora = {key: read_corpus(name) for key, name in _CORPORA.items()}
    rows = [
        {
            "split": split,
            "parser": parser,
            "rules": rules,
            "corpus": _CORPORA[split, parser],
            "ours": _official(corpora[split, parser], RULE_SETS[rules]),
            "published": {
                name: dict(zip(SCORES, figures, strict=True))
                for name, figures in zip(MEASURES, published, strict=True)
            },
        }
        for (split, parser, rules), published in _PUBLISHED.items()
    ]
    gold = corpora[_HEADLINE]
    system, fired = _apply(gold, MODIFIED)
    headline = {
        "scope_tokens_with_punctuation": score(gold, system).figures["token_level"][_ALL_TOKENS],
        "cues_by_rule": dict(sorted(fired.items())),
        "without": {
            rule.name: _official(gold, MODIFIED.without(rule.name))
            for rule in (*MODIFIED.trims, *MODIFIED.cuts)
        },
    }
    return {"rows": rows, "headline": headline}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    write_result(RECORD, measure(), arguments.record)
