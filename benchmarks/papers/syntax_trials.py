"""Trials on dev of how the UD parser's training decides what syntactic pre-training gains."""

from typing import Any, NamedTuple

from benchmarks.papers.experiments import Experiment

FOLDER = "syntax_trials"
SEEDS = (1, 2, 3)
WITHOUT_SYNTAX = Experiment("minilm", "conandoyle", "nested")
WITH_SYNTAX = Experiment("minilm", "conandoyle", "nested_ud")


class SyntaxTrial(NamedTuple):
    """`WITH_SYNTAX` from a parser trained with `overrides`."""

    title: str
    overrides: dict[str, Any]


_HIGH_RATE = {"trainer.optimizer.parameter_groups": [[["^encoder\\.transformer\\."], {"lr": 4e-4}]]}
TRIALS = {
    "high_rate": SyntaxTrial("Parser's encoder at 4e-4", _HIGH_RATE),
    "one_epoch": SyntaxTrial("At 4e-4, for one epoch", _HIGH_RATE | {"trainer.num_epochs": 1}),
}
