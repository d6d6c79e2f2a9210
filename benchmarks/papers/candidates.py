"""The systems that competed on dev for each corpus, and the teachers of the self-trained ones."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.papers import best_system
from benchmarks.results_folder import ROOT, results_folder
from negation_parsing.training.recipes import RECIPE_DATA

FOLDER = "candidates"
PRETRAINED = "pretrained"
TITLES = {
    "base": "roberta-base",
    "large": "roberta-large",
    "modernbert": "ModernBERT-base",
    PRETRAINED: "roberta-base, pre-trained on all corpora",
    "self_trained": "roberta-base, self-trained on fiction",
}
# The candidate that dev chose for each corpus. Its config has the corpus's plain name.
CHOSEN = {"conandoyle": "self_trained", "bioscope": "self_trained", "sfu": "modernbert"}


def config_of(corpus: str, name: str) -> Path:
    """Not every candidate has a config for every corpus."""
    return best_system.config_of(corpus if name == CHOSEN[corpus] else f"{corpus}_{name}")


def stages() -> list[tuple[str, str]]:
    """Each corpus's fine-tuning with each of its candidates' names."""
    return [
        (corpus, name)
        for corpus in best_system.FINE_TUNINGS
        for name in TITLES
        if (ROOT / config_of(corpus, name)).exists()
    ]


class PseudoLabelling(NamedTuple):
    """How many `sentences` of which `domain` of the raw text the `teachers` label.

    A teacher is a candidate or the packaged model. The last reads only what the others leave open,
    so it can be the slowest.
    """

    domain: str
    sentences: int
    teachers: tuple[str, ...]


PACKAGED = "packaged"
PSEUDO_LABELLING = {
    "conandoyle": PseudoLabelling("fiction", 16_000, (PACKAGED, "base", "modernbert"))
}


def labels_of(corpus: str) -> Path:
    return RECIPE_DATA / f"taught_{corpus}.jsonl.xz"


def vote_record(corpus: str) -> Path:
    return results_folder() / FOLDER / f"{corpus}_vote.json"
