"""The packaged recipe's English data, which is mostly model-labelled."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from negation_parsing.decoding.gate import learn_gate
from negation_parsing.training.recipes import card, labelled_data, large, packaged_data
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.raw_text import RawSentence
from negation_parsing.training.recipes.selection import choose


class EnglishData:
    """Its teacher is the large model."""

    teacher_folder = "large"

    def __init__(self, build: Build) -> None:
        self._build, self._text = build, build.start()
        self._labelled = labelled_data.model_labelled(self._text)
        assert build.text
        self._passages = packaged_data.passages(build.text)
        further = () if build.labels else packaged_data.model_labelled_sentences(self._passages)
        large.write_labelled_data(build, self._text, self._labelled, further)
        self.candidates: Sequence[RawSentence] = labelled_data.unlabelled(
            self._text, self._labelled
        )

    def documents(self) -> Iterable[LabelledText]:
        return chain(
            packaged_data.model_labelled_documents(self._labelled, self._passages),
            large.self_training_documents(self.candidates),
        )

    def train_teacher(self) -> dict[str, dict[str, Any]]:
        trainings = large.train(self._build, large.self_training_text(self._build, self._text))
        trainings["teacher"] = trainings.pop("large")
        return trainings

    def chosen_for_teacher(self) -> Sequence[RawSentence]:
        sentences = labelled_data.training_split(self._labelled)
        cues = labelled_data.negation_cues(labelled_data.UsualCues(sentences))
        return choose(self.candidates, cues, learn_gate(sentences, labelled_data.PHENOMENA))

    def write_card(self, trainings: Mapping[str, Mapping[str, Any]], taught: int) -> None:
        voted = sum(1 for _ in large.self_training_documents(self.candidates))
        card.write(
            self._build, self._labelled, self._text, trainings, taught, self._passages, voted
        )
