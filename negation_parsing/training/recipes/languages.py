"""The Norwegian and Spanish models: the hybrid on xlm-roberta-base, trained on one corpus each."""

from dataclasses import dataclass

from negation_parsing.annotation import NEGATION, SPECULATION
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.errors import InputError
from negation_parsing.training.recipes import language_card
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.language_card import Measure, ScoredCorpus

_COST = """\
Training takes about {hours} on one core with bfloat16. Allow three times that without
bfloat16, and {memory} GB of memory, 8 GB of disk and 1.1 GB of downloads."""


@dataclass(frozen=True)
class LanguageRecipe:
    """`config` is one of `training_configs/languages`."""

    config: str
    corpus: ScoredCorpus
    COST: str

    def check(self, build: Build) -> None:
        for option, value in ("--text", build.text), ("--labels", build.labels):
            if value:
                raise InputError(
                    f"the {build.recipe} recipe learns from {self.corpus.title} alone, "
                    f"so it takes no {option}"
                )

    def run(self, build: Build) -> None:
        build.prepare([self.corpus.distribution])
        # All are read now, so that a missing split does not show only after the training.
        folder = f"$NEGATION_DATA/{DISTRIBUTIONS[self.corpus.distribution].folder}"
        train, dev, test = (read_corpus(f"{folder}#{split}") for split in ("train", "dev", "test"))
        training = build.train(self.config, f"languages/{self.config}")
        # To the training split alone, so that the scores include what trimming costs on new words.
        build.export(self.config, build.output, trim_to=train.sentences)
        language_card.write(build, self.config, training, self.corpus, {"dev": dev, "test": test})


NORWEGIAN = LanguageRecipe(
    "norec",
    ScoredCorpus(
        "NoReC_neg",
        distribution="norec_neg",
        suite="official",
        measures=(
            Measure("Cues", NEGATION, ("rows", "cues")),
            Measure("Scopes", NEGATION, ("rows", "scopes_cue_match")),
            Measure("Scope tokens", NEGATION, ("rows", "scope_tokens")),
            Measure("Full negation", NEGATION, ("rows", "full_negation")),
        ),
    ),
    _COST.format(hours="an hour", memory=9),
)
# Not NUBes, which holds nearly all of NeRUBioS's test sentences.
SPANISH = LanguageRecipe(
    "nerubios",
    ScoredCorpus(
        "NeRUBioS",
        distribution="nerubios",
        suite="flat",
        measures=(
            Measure("Negation cues", NEGATION, ("spans", "cue")),
            Measure("Negation scopes", NEGATION, ("spans", "scope")),
            Measure("Uncertainty cues", SPECULATION, ("spans", "cue")),
            Measure("Uncertainty scopes", SPECULATION, ("spans", "scope")),
        ),
    ),
    _COST.format(hours="two hours", memory=12),
)
