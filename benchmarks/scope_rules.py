"""Score the scope rules on ConanDoyle-neg with gold cues, beside the published figures."""

import argparse
import json
import sys
from collections import Counter
from typing import Any

from recorded import RESULTS

from negation_parsing.annotation import NEGATION, Negation, Sentence
from negation_parsing.conversion import MODIFIED, RULE_SETS, resolve, trees_for
from negation_parsing.conversion.resolver import RuleSet
from negation_parsing.corpora import Corpus, read_corpus
from negation_parsing.errors import InputError
from negation_parsing.files import atomic_output
from negation_parsing.scoring import score

RESULT = RESULTS / "scope_rules.json"
FORMAT_VERSION = 1
TOLERANCE = 0.3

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
_MEASURES = ("scope_tokens", "scopes_cue_match")
_ALL_TOKENS = "scope_full_cue"
_SCORES = ("precision", "recall", "f1")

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
        own = [resolve(tree, one.cue, rules, sentence.tokens) for one in sentence.negations]
        system.append(sentence.with_annotation({NEGATION: [Negation(r.cue, r.scope) for r in own]}))
        fired.update(name for one in own for name in set(one.fired))
    return system, fired


def _official(gold: Corpus, rules: RuleSet) -> dict[str, dict[str, float]]:
    rows = score(gold, _apply(gold, rules)[0], suite="official").figures["rows"]
    return {name: {key: rows[name][key] for key in _SCORES} for name in _MEASURES}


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
                name: dict(zip(_SCORES, figures, strict=True))
                for name, figures in zip(_MEASURES, published, strict=True)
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
    return {"format_version": FORMAT_VERSION, "rows": rows, "headline": headline}


def _result() -> Any:
    result = json.loads(RESULT.read_bytes())
    if result["format_version"] != FORMAT_VERSION:
        raise InputError(f"unknown format version {result['format_version']}", str(RESULT))
    return result


def table() -> str:
    """The docs' tables, from the recorded result alone."""
    result = _result()
    headline = result["headline"]
    lines = [
        "| Split | Trees | Rules | Scope tokens | Published | Scopes | Published | F1 |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for row in result["rows"]:
        cells = [_cell(row[side][name]) for name in _MEASURES for side in ("ours", "published")]
        lines.append(_line(row["split"], row["parser"], row["rules"], *cells, _verdict(row)))
    lines += [
        "",
        "On test, with Attach-Juxtapose trees and the modified rules, scope tokens score",
        f"{_cell(headline['scope_tokens_with_punctuation'])} when punctuation counts. "
        "There, F1 with one rule taken out is:",
        "",
        "| Without | Cues it fires for | Scope tokens | Scopes |",
        "|---|---|---|---|",
    ]
    for rule, figures in headline["without"].items():
        cells = [f"{figures[name]['f1']:.2f}" for name in _MEASURES]
        lines.append(_line(f"`{rule}`", headline["cues_by_rule"].get(rule, 0), *cells))
    return "".join(f"{line}\n" for line in lines)


def _line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _cell(figures: dict[str, float]) -> str:
    return " / ".join(f"{figures[key]:.2f}" for key in _SCORES)


def _verdict(row: dict[str, Any]) -> str:
    gap = max(abs(row["ours"][name]["f1"] - row["published"][name]["f1"]) for name in _MEASURES)
    if round(gap, 2) > TOLERANCE:
        return f"missed by {gap:.2f}"
    return f"within {gap:.2f}" if gap else "equal"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    try:
        text = json.dumps(measure(), indent=2)
    except InputError as error:
        sys.exit(f"{error}\nThis needs `negation-parsing download --also ajpar`.")
    with atomic_output(RESULT if arguments.record else "-") as stream:
        stream.write(text + "\n")


if __name__ == "__main__":
    main()
