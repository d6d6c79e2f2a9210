"""The Norwegian and Spanish runs, the published results beside them, and the transfer study."""

from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.evaluations import Evaluation
from benchmarks.papers.experiments import CONFIGS
from benchmarks.results_folder import results_folder
from negation_parsing.annotation import NEGATION, SPECULATION
from negation_parsing.scoring.figures import Address

SEEDS = (1, 2, 3)


class Measure(NamedTuple):
    """A row of the corpus's suite, and its published F1 on test."""

    title: str
    phenomenon: str
    row: Address
    published: float


class Benchmark(NamedTuple):
    title: str
    evaluation: Evaluation
    suite: str
    measures: tuple[Measure, ...]


BENCHMARKS = {
    # The mean of the five runs that Mæhlum et al. recorded.
    "norec": Benchmark(
        "NoReC_neg",
        Evaluation("$NEGATION_DATA/norec_neg"),
        "official",
        (
            Measure("full negation", NEGATION, ("rows", "full_negation"), 66.80),
            Measure("cues", NEGATION, ("rows", "cues"), 93.36),
            Measure("scopes", NEGATION, ("rows", "scopes_cue_match"), 67.07),
            Measure("scope tokens", NEGATION, ("rows", "scope_tokens"), 83.56),
        ),
    ),
    # The better of two model cards by Tamayo-Herrera.
    "nerubios": Benchmark(
        "NeRUBioS",
        Evaluation("$NEGATION_DATA/nerubios"),
        "flat",
        (
            Measure("negation scopes", NEGATION, ("spans", "scope"), 88.94),
            Measure("negation cues", NEGATION, ("spans", "cue"), 95.81),
            Measure("uncertainty scopes", SPECULATION, ("spans", "scope"), 72.12),
            Measure("uncertainty cues", SPECULATION, ("spans", "cue"), 84.05),
        ),
    ),
}

RECIPE_ENCODER = "xlmr"
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Each encoder of the transfer study: its title, and the overrides that put it in a config.
ENCODERS: dict[str, tuple[str, dict[str, Any]]] = {
    RECIPE_ENCODER: ("xlm-roberta-base", {}),
    "minilm": (
        "multilingual MiniLM",
        {
            "model.encoder.model_name": _MINILM,
            "trainer.optimizer.parameter_groups": [[[r"^encoder\.transformer\."], {"lr": 1e-4}]],
        },
    ),
}
# Each config of the transfer study, and the corpora on whose dev splits it is scored.
TRANSFERS = {
    "english": ("norec", "nerubios"),
    "norec": ("norec",),
    "nerubios": ("nerubios",),
    "norec_and_english": ("norec",),
    "nerubios_and_english": ("nerubios",),
}


def config_of(name: str) -> Path:
    return CONFIGS / "languages" / f"{name}.jsonnet"


def is_recipe(encoder: str, config: str) -> bool:
    """The recipe's own runs have dev scores, so the transfer study does not train those again."""
    return encoder == RECIPE_ENCODER and config in BENCHMARKS


def recorded_runs(benchmark: str) -> list[Path]:
    return sorted(results_folder().glob(f"best_{benchmark}_seed*"))
