"""Trials on dev of why syntactic pre-training gains nothing on the CPU profile."""

from typing import Any, NamedTuple

from benchmarks.papers.experiments import Experiment

FOLDER = "syntax_trials"
SEEDS = (1, 2, 3)
WITHOUT_SYNTAX = Experiment("minilm", "conandoyle", "nested")
WITH_SYNTAX = Experiment("minilm", "conandoyle", "nested_ud")


class SyntaxTrial(NamedTuple):
    """`WITH_SYNTAX` from a parser trained with `overrides`, of which it takes no layer mix."""

    title: str
    overrides: dict[str, Any]


def _encoder_rate(rate: float) -> dict[str, Any]:
    return {"trainer.optimizer.parameter_groups": [[["^encoder\\.transformer\\."], {"lr": rate}]]}


TRIALS = {
    "fresh_mix": SyntaxTrial("With a fresh layer mix", {}),
    "one_epoch": SyntaxTrial("Fresh mix, parser trained for one epoch", {"trainer.num_epochs": 1}),
    "low_rate": SyntaxTrial("Fresh mix, parser's encoder at 5e-5", _encoder_rate(5e-5)),
}
