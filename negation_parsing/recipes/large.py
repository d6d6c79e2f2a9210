"""The large model: the hybrid on roberta-base, trained on labelled sentences alone."""

from itertools import chain
from pathlib import Path

from negation_parsing.corpora.detection import data_folder
from negation_parsing.errors import InputError
from negation_parsing.recipes import card, labelled_data
from negation_parsing.recipes.build import Build

COST = """\
It takes about an hour on one core with bfloat16."""


def check(build: Build) -> None:
    if build.labels:
        raise InputError("the large recipe has no teacher, so it takes no --labels")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    train = [example.sentence for example in labelled if not example.is_dev]
    usual = labelled_data.UsualCues(train)
    build.write_data("model_labelled", lambda: train)
    known = {example.raw.key for example in labelled}
    unlabelled = [raw for raw in text if not raw.is_held_out and raw.key not in known]
    build.write_data(
        "partly_labelled",
        lambda: chain(
            labelled_data.public(Path(data_folder()), usual),
            labelled_data.affix_examples(unlabelled, usual),
        ),
    )
    training = build.train("large")
    build.export("large", lambda model: model.gate)
    card.write(build, labelled, text, {"large": training}, taught=0)
