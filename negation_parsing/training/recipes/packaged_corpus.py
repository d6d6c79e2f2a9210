"""The packaged recipe's data for a language that has a corpus of cues and scopes."""

import json
import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import atomic_output, read_text
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.distributions import DISTRIBUTIONS
from negation_parsing.inference.annotator import load
from negation_parsing.text.languages import load_language
from negation_parsing.training.recipes import RECIPE_DATA, card, language_card, languages, runs
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.composing import paragraphs, relaid
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.language_card import Measure, ScoredCorpus
from negation_parsing.training.recipes.raw_text import RawSentence, gather, without

_PUBLIC = {
    f"$NEGATION_DATA/{DISTRIBUTIONS[recipe.corpus.distribution].folder}": recipe.corpus
    for recipe in (languages.NORWEGIAN, languages.SPANISH)
}


class CorpusData:
    """`config` is made by `from_corpus` in `training_configs/recipes/packaged.libsonnet`."""

    teacher_folder = "teacher"

    def __init__(self, build: Build, config: Path) -> None:
        self._build, self._config = build, config
        name, model = json.loads(runs.evaluated(config, "[config.corpus, config.model]"))
        self._language = load_language(model["language"])
        self._corpus = _PUBLIC.get(name) or _own_corpus(name, model["phenomena"])
        assert build.text
        text = gather(build.text, self._language)
        build.prepare([self._corpus.distribution] if name in _PUBLIC else [], text)
        train, dev, test = (
            read_corpus(f"{name}#{split}", language=self._language)
            for split in ("train", "dev", "test")
        )
        self._scored_on = {"dev": dev, "test": test}
        # Short sentences recur, so even the training split has some of the others'.
        self._train = without(map(_alone, train), chain(dev, test))
        self.candidates: Sequence[RawSentence] = without(text, chain(dev, test))

    def documents(self) -> Iterable[LabelledText]:
        """Each sentence alone, and once more among others."""
        draw = random.Random(0)
        return [*self._train, *(relaid(each, draw) for each in paragraphs(self._train, draw))]

    def train_teacher(self) -> dict[str, dict[str, Any]]:
        config = self._build.folder / "teacher.jsonnet"
        with atomic_output(config) as stream:
            stream.write(f"(import {json.dumps(str(self._config))}).teacher\n")
        return {"teacher": self._build.train(self.teacher_folder, config)}

    def chosen_for_teacher(self) -> Sequence[RawSentence]:
        return self.candidates

    def write_card(self, trainings: Mapping[str, Mapping[str, Any]], taught: int) -> None:
        build, corpus = self._build, self._corpus
        build.announce("Evaluate")
        model = load(build.output)
        splits = self._scored_on
        scores = {
            "format_version": card.FORMAT_VERSION,
            "recipe": build.recipe,
            "language": self._language.name,
            "trainings": {name: card.how_trained(each) for name, each in trainings.items()},
            "sentences": {"labelled": len(self._train), "taught": taught},
            "suite": corpus.suite,
            "f1": {name: language_card.f1(model, gold, corpus) for name, gold in splits.items()},
        }
        table = language_card.f1_table(scores, corpus)
        text = read_text(RECIPE_DATA / "packaged_corpus.md").format(
            **scores["sentences"],  # type: ignore[arg-type]
            language=self._language.name.title(),
            phenomena=" and ".join(model.phenomena),
            corpus=corpus.title,
            suite=corpus.suite,
            scores=table,
            sources=language_card.sources(corpus),
            text=card.raw_text_sources(build.text),
        )
        card.finish(build, scores, text, table)


def _alone(sentence: Sentence) -> LabelledText:
    """Without the other sentences of its text."""
    start, end = sentence.offsets[0], sentence.offsets[-1] + len(sentence.tokens[-1])
    return LabelledText.of(sentence).moved(sentence.text[start:end], (-start).__add__)


def _own_corpus(name: str, phenomena: Sequence[str]) -> ScoredCorpus:
    measures = [
        Measure(f"{phenomenon.title()} {role}s", phenomenon, ("spans", role))
        for phenomenon in phenomena
        for role in ("cue", "scope")
    ]
    return ScoredCorpus(Path(name).name, "", "flat", tuple(measures))
