"""The named sets of experiments from both papers, and what each experiment is scored on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.evaluations import CORPORA, Evaluation
from benchmarks.recorded_runs import read_run
from benchmarks.results_folder import results_folder

CONFIGS = Path("training_configs")
# As in the thesis, the reannotated corpus stands for ConanDoyle-neg across domains.
DOMAINS = ("reannotated", "bioscope_abstracts", "bioscope_papers", "sfu")
GOLD_CUES = "_gold_cues"
YOSHIDA_FOLDER = "yoshida"
_PREFIXED_FOLDERS = (
    "thesis",
    "thesis_minilm",
    "thesis_roberta",
    "minilm",
    "hybrid",
    YOSHIDA_FOLDER,
)


def run_name(config: Path, seed: int) -> str:
    profile = config.parent.name
    prefix = f"{profile}_" if profile in _PREFIXED_FOLDERS else ""
    return f"{prefix}{config.stem}_seed{seed}"


def recorded_seeds(config: Path) -> list[Path]:
    return sorted(results_folder().glob(run_name(config, 1).removesuffix("1") + "[0-9]*"))


class Experiment(NamedTuple):
    """`system` is a mapping or `negbert`, and then whichever apply of `_multitask`, `_quarter` for
    that share of the training data, `_high_rate` for a higher learning rate than the profile's,
    and `_ud` for a syntactic encoder."""

    profile: str
    corpus: str
    system: str
    seeds: int = 1

    @property
    def config(self) -> Path:
        folder = CONFIGS if self.profile == "roberta" else CONFIGS / self.profile
        return folder / f"{self.corpus}_{self.system}.jsonnet"

    @property
    def other_tests(self) -> dict[str, Evaluation]:
        """By label, the evaluations besides the one on the corpus that it trains on."""
        corpora = DOMAINS if self.corpus in DOMAINS else (self.corpus,)
        tests = {name: CORPORA[name] for name in corpora if name != self.corpus}
        # The roberta-base runs compare whole systems only.
        if self.system.startswith("negbert") and self.profile != "roberta":
            tests |= {name + GOLD_CUES: CORPORA[name]._replace(gold_cues=True) for name in corpora}
        return tests

    def recorded_runs(self, other_test: str = "") -> list[Path]:
        """Its seeds' records, or those of them that hold `other_test`."""
        return [
            folder
            for folder in recorded_seeds(self.config)
            if not other_test or other_test in read_run(folder).get("other_tests", {})
        ]


class SeededConfig(NamedTuple):
    """A config, how many seeds it gets, and its tests on other corpora or with gold cues."""

    config: Path
    seeds: int = 1
    other_tests: dict[str, Evaluation] = {}


def _each(
    profile: str, corpora: Iterable[str], systems: Iterable[str], seeds: int = 1
) -> list[Experiment]:
    return [Experiment(profile, corpus, system, seeds) for corpus in corpora for system in systems]


def _with_ud(*mappings: str) -> tuple[str, ...]:
    return (*mappings, *(f"{mapping}_ud" for mapping in mappings))


_CONANDOYLE = ("conandoyle",)
_NEGBERTS = ("negbert", "negbert_xlmr")
_MAIN_MAPPINGS = _with_ud("direct", "nested")
_SYNTACTIC_MAPPINGS = _with_ud("syntactic", "syntactic_direct")
_THESIS_SYSTEMS = (*_NEGBERTS, *_MAIN_MAPPINGS, *_SYNTACTIC_MAPPINGS)
_MULTITASK = ("direct_multitask", "nested_multitask", "syntactic_multitask", "nested_multitask_ud")
_THESIS_SEEDS = 5
OTHER_MAPPINGS = ("span_like", "simple_span", "syntactic", "syntactic_direct")

EXPERIMENTS = {
    "minilm-mappings": [
        *_each("minilm", _CONANDOYLE, _MAIN_MAPPINGS, seeds=3),
        *_each("minilm", _CONANDOYLE, _with_ud(*OTHER_MAPPINGS)),
        *_each("minilm", _CONANDOYLE, ("nested_multitask", "negbert")),
    ],
    "minilm-quarter": _each("minilm", _CONANDOYLE, _with_ud("nested_quarter"), seeds=3),
    "minilm-domains": _each("minilm", DOMAINS, ("nested", "negbert")),
    "roberta": [
        *_each("roberta", _CONANDOYLE, ("nested",), seeds=3),
        *_each("roberta", _CONANDOYLE, ("nested_ud",)),
        *_each("roberta", _CONANDOYLE, ("negbert",), seeds=2),
    ],
    "thesis-minilm": [
        *_each("thesis_minilm", _CONANDOYLE, _with_ud("nested"), seeds=2),
        *_each("thesis_minilm", _CONANDOYLE, ("nested_high_rate",)),
    ],
    "thesis-roberta": _each("thesis_roberta", _CONANDOYLE, _with_ud("nested")),
    "thesis-mappings": _each(
        "thesis", _CONANDOYLE, (*_THESIS_SYSTEMS, "span_like", *_MULTITASK), _THESIS_SEEDS
    ),
    "thesis-domains": [
        *_each("thesis", DOMAINS[:1], _THESIS_SYSTEMS, _THESIS_SEEDS),
        *_each("thesis", DOMAINS[1:], (*_NEGBERTS, *_MAIN_MAPPINGS), _THESIS_SEEDS),
    ],
}
ALL_EXPERIMENTS = [experiment for members in EXPERIMENTS.values() for experiment in members]

PARSERS = (
    CONFIGS / "ud_minilm.jsonnet",
    CONFIGS / "ud_roberta.jsonnet",
    CONFIGS / "thesis/ud.jsonnet",
)
SHORT_THESIS_RUN = CONFIGS / "thesis/short_xlmr_base.jsonnet"


class YoshidaProfile(NamedTuple):
    title: str
    seeds: int = 1


YOSHIDA_PROFILES = {
    "minilm": YoshidaProfile("MiniLM", seeds=3),
    "bert": YoshidaProfile("bert-base-uncased"),
    "roberta": YoshidaProfile("roberta-base"),
    "published_bert": YoshidaProfile("bert-base-uncased, the published settings"),
    "published_roberta": YoshidaProfile("roberta-base, the published settings"),
}
YOSHIDA_TRAINING_DATA = {
    "baseline": "Baseline",
    "combination": "Combination",
    "conversion": "Conversion + Combination",
}


def yoshida_config(profile: str, training_data: str) -> Path:
    return CONFIGS / YOSHIDA_FOLDER / f"{profile}_{training_data}.jsonnet"


def _sets() -> dict[str, list[SeededConfig]]:
    sets = {
        name: [
            SeededConfig(experiment.config, experiment.seeds, experiment.other_tests)
            for experiment in experiments
        ]
        for name, experiments in EXPERIMENTS.items()
    }
    sets["thesis-short"] = [SeededConfig(SHORT_THESIS_RUN)]
    sets["thesis"] = sets["thesis-mappings"] + sets["thesis-domains"]
    on_cpu = "minilm-mappings", "minilm-quarter", "minilm-domains", "roberta", "thesis-short"
    sets["cpu"] = [config for name in on_cpu for config in sets[name]]
    for name, profile in YOSHIDA_PROFILES.items():
        configs = [yoshida_config(name, data) for data in YOSHIDA_TRAINING_DATA]
        set_name = f"yoshida-{name.replace('_', '-')}"
        sets[set_name] = [SeededConfig(config, profile.seeds) for config in configs]
    return sets


SETS = _sets()
