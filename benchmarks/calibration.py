"""Compare a model's confidence with how often it is right, on a labelled corpus."""

import argparse
import json
from bisect import bisect_right
from statistics import mean

from recorded import RESULTS

import negation_parsing
from negation_parsing.corpora import read_corpus
from negation_parsing.scoring.breakdown import sentence_errors

_EDGES = (0.5, 0.9, 0.99, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    parser.add_argument("--record", action="store_true", help="write the result for the docs")
    arguments = parser.parse_args()
    gold = read_corpus(arguments.corpus)
    gold.require("negation")
    predictions = negation_parsing.load(arguments.model).annotate_sentences(gold)
    bins: list[list[tuple[float, bool, bool]]] = [[] for _ in _EDGES[1:]]
    for sentence, predicted in zip(gold, predictions, strict=True):
        cues = [one.cue for one in sentence.negations]
        wrong = [error.system for error in sentence_errors(sentence, predicted)]
        for one in predicted.negations:
            assert one.confidence is not None
            outcome = one.confidence, one.cue in cues, one not in wrong
            bins[bisect_right(_EDGES[1:-1], one.confidence)].append(outcome)
    rows = [
        {"from": low, "to": high, "count": len(outcomes)}
        | {
            key: round(mean(map(float, values)), 4)
            for key, values in zip(
                ("confidence", "cue_right", "all_right"), zip(*outcomes, strict=True), strict=True
            )
        }
        for low, high, outcomes in zip(_EDGES, _EDGES[1:], bins, strict=False)
        if outcomes
    ]
    gaps = sum(row["count"] * abs(row["confidence"] - row["cue_right"]) for row in rows)
    error = round(gaps / max(sum(map(len, bins)), 1), 4)
    result = {"format_version": 1, "bins": rows, "expected_calibration_error": error}
    text = json.dumps(result, indent=2)
    print(text)
    if arguments.record:
        (RESULTS / "calibration.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
