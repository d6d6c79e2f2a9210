"""The best system's runs, the published results that they are set against, and its ablation."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.evaluations import CORPORA, Evaluation
from benchmarks.papers.experiments import CONFIGS
from benchmarks.results_folder import results_folder
from negation_parsing.annotation import Sentence
from negation_parsing.scoring import Scores, score
from negation_parsing.scoring.figures import Address, figure_at

PRETRAINING, SELF_TRAINING = "pretraining", "lesson"
# The stages that others start from. All seeds of those share seed 1 of these.
PRETRAININGS = (PRETRAINING, SELF_TRAINING)
# Each fine-tuning, and its number of seeds.
FINE_TUNINGS = {"conandoyle": 3, "bioscope": 3, "sfu": 3}


def config_of(stage: str) -> Path:
    return CONFIGS / "hybrid" / f"{stage}.jsonnet"


class Measure(NamedTuple):
    suite: str
    as_published: bool
    row: Address

    def scores(
        self, gold: Sequence[Sentence], runs: Sequence[Sequence[Sentence]], bootstrap: bool = False
    ) -> Scores:
        return score(
            gold, *runs, suite=self.suite, as_published=self.as_published, bootstrap=bootstrap
        )

    def f1_in(self, figures: Any) -> Any:
        return figure_at(figures, self.row)["f1"]

    def f1(self, gold: Sequence[Sentence], *runs: Sequence[Sentence]) -> float:
        """The mean over `runs`."""
        return self.f1_in(self.scores(gold, runs).figures)


FULL_NEGATION = Measure("extended", True, ("scope_level_a", "full_negation_no_punct"))
SCOPES = Measure("official", True, ("rows", "scopes_cue_match"))


class Task(NamedTuple):
    title: str
    fine_tuning: str
    evaluation: Evaluation
    measure: Measure
    published: float
    published_by: str


ROWS = {
    "conandoyle": Task(
        "ConanDoyle-neg", "conandoyle", CORPORA["conandoyle"], FULL_NEGATION, 66.19, "Sineva"
    ),
    "bioscope_abstracts": Task(
        "BioScope abstracts",
        "bioscope",
        CORPORA["bioscope_abstracts"],
        FULL_NEGATION,
        88.74,
        "Sineva",
    ),
    "bioscope_papers": Task(
        "BioScope full papers",
        "bioscope",
        CORPORA["bioscope_papers"],
        FULL_NEGATION,
        70.44,
        "Sineva's NegBERT",
    ),
    "sfu": Task("SFU Review", "sfu", CORPORA["sfu"], FULL_NEGATION, 75.99, "Sineva"),
    "sherlock_gold_cues": Task(
        "ConanDoyle-neg, cues given",
        "conandoyle",
        CORPORA["conandoyle"]._replace(gold_cues=True),
        SCOPES,
        87.10,
        "Wu and Sun",
    ),
}


def rows_of(fine_tuning: str) -> dict[str, Task]:
    return {name: row for name, row in ROWS.items() if row.fine_tuning == fine_tuning}


def recorded_runs(row: str) -> list[Path]:
    return sorted(results_folder().glob(f"best_{row}_seed*"))


class Step(NamedTuple):
    """A step of the ablation: overrides of the fine-tunings, and of the pre-training if any."""

    title: str
    fine_tuning: dict[str, Any]
    pretraining: dict[str, Any] | None = None
    single_corpus: bool = False

    @property
    def parts(self) -> dict[str, dict[str, Task]]:
        """The step's runs, each with the rows that it is scored on."""
        if not self.single_corpus:
            return {stage: rows_of(stage) for stage in FINE_TUNINGS}
        apart = {name: {name: row} for name, row in rows_of("bioscope").items()}
        return {"conandoyle": rows_of("conandoyle"), **apart}


def _minilm(rate: float) -> dict[str, Any]:
    return {
        "model.encoder.model_name": "sentence-transformers/all-MiniLM-L6-v2",
        "trainer.optimizer.parameter_groups": [[[r"^encoder\.transformer\."], {"lr": rate}]],
    }


_FINE_TUNED = _minilm(1.6e-4)
_FROM_SCRATCH = _minilm(2e-4)
_NO_HARD_NEGATIVES = _FROM_SCRATCH | {
    "data_loader.batch_sampler.keep_lookalikes": False,
    "data_loader.batch_sampler.cue_free_share": 0.15,
}
_PARSER = _NO_HARD_NEGATIVES | {
    "model.type": "negation_graph_parser",
    "model.encoder.layer_attention": True,
}
# Each adds an ingredient to the one before.
ABLATION = {
    "alone": Step("The graph parser, with MiniLM, on one corpus", _PARSER, single_corpus=True),
    "parser": Step("+ the supplement; abstracts and papers together", _PARSER),
    "marked": Step(
        "+ the cue marked: the hybrid", _NO_HARD_NEGATIVES | {"model.boundaries": False}
    ),
    "boundaries": Step("+ boundary scores", _NO_HARD_NEGATIVES),
    "lookalikes": Step("+ every cue-free sentence with a word that can be a cue", _FROM_SCRATCH),
    "merged": Step(
        "+ pre-training on all corpora",
        _FINE_TUNED,
        _FROM_SCRATCH | {"dataset_reader.scheme": None},
    ),
    "converted": Step("+ those converted to one scheme", _FINE_TUNED, _FROM_SCRATCH),
}
# So that a step without pre-training is not merely short of updates.
EPOCHS_WITHOUT_PRETRAINING = {
    "conandoyle": 8,
    "bioscope": 5,
    "bioscope_abstracts": 5,
    "bioscope_papers": 10,
    "sfu": 3,
}
