"""The large model: the hybrid on roberta-base, self-trained first if it has the fiction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.detection import data_folder
from negation_parsing.errors import InputError
from negation_parsing.training.recipes import RECIPE_DATA, card, labelled_data, runs
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import Labelled
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.raw_text import RawSentence

COST = """\
With raw text, it takes about 80 minutes on two cores with bfloat16. Allow three times that without
bfloat16, and 8 GB of memory, 5 GB of disk and 0.6 GB of downloads."""

_PSEUDO_LABELS = RECIPE_DATA / "taught_conandoyle.jsonl.xz"
# Any text has a few of the labelled sentences by chance, such as "I do not know."
_LEAST_SHARE_OF_TEXT = 0.1
# Self-training has data of its own, so overrides of these are not meant for it.
_DATA_KEYS = ("train_data_path", "dataset_reader.affixes", "dataset_reader.phenomenon")


def check(build: Build) -> None:
    if build.labels:
        raise InputError("the large recipe has no teacher to train, so it takes no --labels")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    write_labelled_data(build, text, labelled)
    fiction = self_training_text(build, text)
    trainings = train(build, fiction)
    build.export("large", build.output)
    # The card must not score the model on what self-training showed it.
    seen = {raw.key for raw in fiction}
    labelled = [example for example in labelled if not (example.is_dev and example.raw.key in seen)]
    unseen = [raw for raw in text if raw.key not in seen]
    card.write(build, labelled, unseen, trainings, pseudo_labelled=len(fiction))


def self_training_text(build: Build, text: Sequence[RawSentence]) -> list[RawSentence]:
    """The sentences of `text` for the self-training stage. With none, it is skipped."""
    stored = Labels.read(_PSEUDO_LABELS).rows
    matching = [raw for raw in text if raw.key in stored]
    print(
        f"The raw text (--text) has {len(matching):,} of the {len(stored):,} pseudo-labelled ones."
    )
    if len(matching) < _LEAST_SHARE_OF_TEXT * len(stored):
        reason = "those are too few"
    elif "model.start_from" in build.overrides:
        reason = "--overrides names another model to start from"
    elif _began_without_self_training(build):
        reason = "this build began without it"
    else:
        return matching
    print(f"There is no self-training, since {reason}.")
    return []


def self_training_documents(text: Iterable[RawSentence]) -> Iterator[LabelledText]:
    """The same sentences for a BiLSTM. Three models voted on their scopes, and none on targets."""
    labels = Labels.read(_PSEUDO_LABELS)
    for raw in text:
        if labels.rows.get(raw.key):
            yield LabelledText(raw.text, labels.instances(raw.key, raw.text))


def _began_without_self_training(build: Build) -> bool:
    training = runs.saved_run(build.folder / "large")
    return training is not None and Path(training["config"]).stem == "large"


def train(build: Build, fiction: Sequence[RawSentence]) -> dict[str, dict[str, Any]]:
    """Train the model in the folder "large", and say how each of its stages went."""
    if not fiction:
        return {"large": build.train("large", "recipes/large")}
    labels = Labels.read(_PSEUDO_LABELS)
    build.write_data("lesson", lambda: labels.joined_with(fiction))
    overrides = {
        key: value for key, value in build.overrides.items() if not key.startswith(_DATA_KEYS)
    }
    return {
        "lesson": replace(build, overrides=overrides).train("lesson", "recipes/lesson"),
        "large": build.train("large", "recipes/large_taught"),
    }


def write_labelled_data(
    build: Build,
    text: Sequence[RawSentence],
    labelled: Sequence[Labelled],
    further: Iterable[Sentence] = (),
) -> None:
    count = sum(example.raw.domain != labelled_data.WRITTEN for example in labelled)
    stored = len(Labels.read(labelled_data.MODEL_LABELS).rows)
    print(f"The raw text (--text) has {count:,} of the {stored:,} sentences with model labels.")
    sentences = labelled_data.training_split(labelled)
    usual = labelled_data.UsualCues(sentences)
    build.write_data("model_labelled", lambda: chain(sentences, further))
    build.write_data(
        "partly_labelled",
        lambda: chain(
            labelled_data.public(Path(data_folder()), usual),
            labelled_data.affix_examples(labelled_data.unlabelled(text, labelled), usual),
        ),
    )
