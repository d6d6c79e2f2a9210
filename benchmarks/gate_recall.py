"""How much of each recorded model's own output its gate keeps. This needs the corpora.

A gate depends only on the training data, so this needs no weights.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import recorded
from experiment_sets import TITLES, Experiment
from table_parts import markdown, result_of

from negation_parsing.annotation import NEGATION
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate
from negation_parsing.decoding.gate import learn_gate
from negation_parsing.export.report import gate_counts

FORMAT_VERSION = 1

_MODELS = (
    Experiment("roberta", "conandoyle", "nested"),
    *(Experiment("minilm", one, "nested") for one in ("reannotated", "bioscope_abstracts", "sfu")),
)


def _rows(experiment: Experiment, folder: Path) -> Iterator[dict[str, Any]]:
    config = json.loads((folder / "config.json").read_bytes())
    paths = config["train_data_path"]
    sentences = [
        reannotate(one) if config["dataset_reader"].get("reannotated") else one
        for path in ([paths] if isinstance(paths, str) else paths)
        for one in read_corpus(path)
    ]
    gate = learn_gate(sentences, [NEGATION])
    for label in "", *experiment.other_tests:
        counts = gate_counts(gate, recorded.read_predictions(folder, NEGATION, label))
        yield {"run": folder.name, "test": label or experiment.corpus} | counts


def measure() -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "rows": [row for one in _MODELS for run in one.recorded_runs() for row in _rows(one, run)],
    }


def _table() -> str:
    rows = (
        [
            f"`{one['run']}`",
            TITLES[one["test"]],
            f"{one['skipped'] / one['sentences']:.0%}",
            f"{one['kept']} of {one['instances']}",
            f"{one['kept'] / one['instances']:.2%}",
        ]
        for one in result_of("gate_recall")["rows"]
    )
    return markdown(["Model", "Test split", "Sentences skipped", "Negations kept", "Share"], rows)


TABLES: dict[str, Callable[[], str]] = {"gate_recall": _table}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    recorded.write_result("gate_recall", measure)


if __name__ == "__main__":
    main()
