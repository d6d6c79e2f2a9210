"""The named sets of experiments, and what each experiment is scored on."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import recorded

CONFIGS = Path("training_configs")


class Evaluation(NamedTuple):
    """A test split, and how it is read and resolved."""

    corpus: str
    reannotated: bool = False
    gold_cues: bool = False


_CONANDOYLE = "$NEGATION_DATA/starsem-st-2012-data/cd-sco/corpus"
CORPORA = {
    "conandoyle": Evaluation(_CONANDOYLE),
    "reannotated": Evaluation(_CONANDOYLE, reannotated=True),
    "bioscope_abstracts": Evaluation("$NEGATION_DATA/bioscope/abstracts.xml"),
    "bioscope_papers": Evaluation("$NEGATION_DATA/bioscope/full_papers.xml"),
    "sfu": Evaluation("$NEGATION_DATA/SFU_Review_Corpus_Negation_Speculation"),
}
TITLES = {
    "conandoyle": "ConanDoyle-neg",
    "reannotated": "reannotated",
    "bioscope_abstracts": "BioScope abstracts",
    "bioscope_papers": "BioScope papers",
    "sfu": "SFU Review",
}
# As in the thesis, the reannotated corpus stands for ConanDoyle-neg across domains.
DOMAINS = ("reannotated", "bioscope_abstracts", "bioscope_papers", "sfu")
GOLD_CUES = "_gold_cues"


class Experiment(NamedTuple):
    """`system` is a mapping or `negbert`, then `_multitask`, then `_ud` for a syntactic encoder."""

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
        """By label, the evaluations besides the one on its own corpus."""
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
            if not other_test or other_test in recorded.read_run(folder).get("other_tests", {})
        ]


class Job(NamedTuple):
    config: Path
    seeds: int = 1
    other_tests: dict[str, Evaluation] = {}  # noqa: RUF012


def _each(
    profile: str, corpora: Iterable[str], systems: Iterable[str], seeds: int = 1
) -> list[Experiment]:
    return [Experiment(profile, corpus, one, seeds) for corpus in corpora for one in systems]


def _with_ud(*mappings: str) -> tuple[str, ...]:
    return (*mappings, *(f"{mapping}_ud" for mapping in mappings))


_CD = ("conandoyle",)
_NEGBERTS = ("negbert", "negbert_xlmr")
_FOUR = _with_ud("direct", "nested", "syntactic", "syntactic_direct")
_MULTITASK = ("direct_multitask", "nested_multitask", "syntactic_multitask", "nested_multitask_ud")
_THESIS_SEEDS = 5

EXPERIMENTS = {
    "minilm-mappings": [
        *_each("minilm", _CD, _with_ud("direct", "nested"), seeds=3),
        *_each(
            "minilm", _CD, _with_ud("span_like", "simple_span", "syntactic", "syntactic_direct")
        ),
        *_each("minilm", _CD, ("nested_multitask", "negbert")),
    ],
    "minilm-domains": _each("minilm", DOMAINS, ("nested", "negbert")),
    "roberta": [
        *_each("roberta", _CD, ("nested",), seeds=3),
        *_each("roberta", _CD, ("nested_ud",)),
        *_each("roberta", _CD, ("negbert",), seeds=2),
    ],
    "thesis-mappings": _each(
        "thesis", _CD, (*_NEGBERTS, *_FOUR, "span_like", *_MULTITASK), _THESIS_SEEDS
    ),
    "thesis-domains": [
        *_each("thesis", DOMAINS[:1], (*_NEGBERTS, *_FOUR), _THESIS_SEEDS),
        *_each("thesis", DOMAINS[1:], (*_NEGBERTS, *_with_ud("direct", "nested")), _THESIS_SEEDS),
    ],
}
ALL_EXPERIMENTS = [one for experiments in EXPERIMENTS.values() for one in experiments]

PARSERS = (
    CONFIGS / "ud_minilm.jsonnet",
    CONFIGS / "ud_roberta.jsonnet",
    CONFIGS / "thesis/ud.jsonnet",
)
SHORT_THESIS_RUN = CONFIGS / "thesis/short_xlmr_base.jsonnet"

SETS = {
    name: [Job(one.config, one.seeds, one.other_tests) for one in experiments]
    for name, experiments in EXPERIMENTS.items()
}
SETS["thesis-short"] = [Job(SHORT_THESIS_RUN)]
SETS["thesis"] = SETS["thesis-mappings"] + SETS["thesis-domains"]
SETS["cpu"] = [
    job
    for name in ("minilm-mappings", "minilm-domains", "roberta", "thesis-short")
    for job in SETS[name]
]


class PosterProfile(NamedTuple):
    title: str
    seeds: int = 1


POSTER_PROFILES = {
    "minilm": PosterProfile("MiniLM", seeds=3),
    "bert": PosterProfile("bert-base-uncased"),
    "roberta": PosterProfile("roberta-base"),
    "published_bert": PosterProfile("bert-base-uncased, the poster's settings"),
    "published_roberta": PosterProfile("roberta-base, the poster's settings"),
}
POSTER_CONFIGURATIONS = {
    "baseline": "Baseline",
    "combination": "Combination",
    "conversion": "Conversion + Combination",
}


def poster_config(profile: str, configuration: str) -> Path:
    return CONFIGS / "poster" / f"{profile}_{configuration}.jsonnet"


SETS |= {
    f"poster-{name.replace('_', '-')}": [
        Job(poster_config(name, one), profile.seeds) for one in POSTER_CONFIGURATIONS
    ]
    for name, profile in POSTER_PROFILES.items()
}


def recorded_seeds(config: Path) -> list[Path]:
    return sorted(recorded.RESULTS.glob(run_name(config, 1).removesuffix("1") + "[0-9]*"))


def run_name(config: Path, seed: int) -> str:
    profile = (
        f"{config.parent.name}_" if config.parent.name in ("thesis", "minilm", "poster") else ""
    )
    return f"{profile}{config.stem}_seed{seed}"
