"""The large model: the hybrid on roberta-base, trained on labelled sentences alone."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from negation_parsing.corpora.detection import data_folder
from negation_parsing.errors import InputError
from negation_parsing.recipes import card, labelled_data
from negation_parsing.recipes.build import Build
from negation_parsing.recipes.label_file import Labels
from negation_parsing.recipes.labelled_data import Labelled
from negation_parsing.recipes.raw_text import RawSentence

COST = """\
With raw text, it takes about an hour on two cores with bfloat16. Allow three times that without
bfloat16, and 8 GB of memory, 4 GB of disk and 0.6 GB of downloads."""


def check(build: Build) -> None:
    if build.labels:
        raise InputError("the large recipe has no teacher, so it takes no --labels")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    write_labelled_data(build, text, labelled)
    training = build.train("large")
    build.export("large", build.output)
    card.write(build, labelled, text, {"large": training}, taught=0)


def write_labelled_data(
    build: Build, text: Sequence[RawSentence], labelled: Sequence[Labelled]
) -> None:
    found = sum(example.raw.domain != labelled_data.WRITTEN for example in labelled)
    stored = len(Labels.read(labelled_data.MODEL_LABELS).rows)
    print(f"The raw text (--text) has {found:,} of the {stored:,} sentences with model labels.")
    sentences = labelled_data.training_split(labelled)
    usual = labelled_data.UsualCues(sentences)
    build.write_data("model_labelled", lambda: sentences)
    build.write_data(
        "partly_labelled",
        lambda: chain(
            labelled_data.public(Path(data_folder()), usual),
            labelled_data.affix_examples(labelled_data.unlabelled(text, labelled), usual),
        ),
    )
