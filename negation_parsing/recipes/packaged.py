"""The packaged model: a small hybrid that learns from a large one's labels on raw text."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.detection import data_folder
from negation_parsing.errors import InputError
from negation_parsing.inference.annotator import load_backend
from negation_parsing.recipes import RECIPE_DATA, card, labelled_data, teaching
from negation_parsing.recipes.build import Build
from negation_parsing.recipes.label_file import Labels
from negation_parsing.recipes.labelled_data import WRITTEN, Labelled
from negation_parsing.recipes.raw_text import RawSentence
from negation_parsing.recipes.small_encoder import write_small_encoder
from negation_parsing.recipes.variants import VARIANTS, variants

COST = """\
It trains a teacher, labels the text and trains a student, which takes hours on a CPU."""

STUDENT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
STUDENT_LAYERS = (0, 1, 2, 3, 4, 5)
STUDENT_FEED_FORWARD = 768

_ENCODER_KEY = "model.encoder.model_name"
_LICENCE = "LICENSE-encoder.txt"
_VARIANTS_OF_WRITTEN, _VARIANTS_OF_CLINICAL = 24, 6


def check(build: Build) -> None:
    if not build.text:
        raise InputError("the packaged recipe learns from raw text; name a folder with --text")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    build.write_data("model_labelled", lambda: _training_split(labelled))
    unlabelled = text_to_label(text, labelled)
    trainings = {}
    if build.labels:
        labels = Labels.read(build.labels)
    else:
        prepare_teacher(build, unlabelled, labelled)
        trainings["teacher"] = build.train("teacher")
        labels = _teachers_labels(build, unlabelled)
    taught = sum(raw.key in labels.rows for raw in unlabelled if raw.domain != VARIANTS)
    if not taught:
        raise InputError("none of these labels is for a sentence of the text", str(build.labels))
    build.write_data("taught", lambda: teaching.taught(labels, unlabelled))

    encoder = build.folder / "encoder"
    if not encoder.exists():
        pretrained = build.overrides.get(_ENCODER_KEY, STUDENT_ENCODER)
        write_small_encoder(pretrained, STUDENT_LAYERS, STUDENT_FEED_FORWARD, encoder)
    trainings["student"] = build.train("student", {_ENCODER_KEY: str(encoder)})
    build.export("student", lambda model: model.gate)
    shutil.copyfile(RECIPE_DATA / _LICENCE, build.output / _LICENCE)
    card.write(build, labelled, text, trainings, taught)


def _training_split(labelled: Sequence[Labelled]) -> list[Sentence]:
    return [example.sentence for example in labelled if not example.is_dev]


def text_to_label(text: Sequence[RawSentence], labelled: Sequence[Labelled]) -> list[RawSentence]:
    """The text that is neither held out nor labelled already, and variants of what is."""
    by_domain = {
        domain: _training_split([example for example in labelled if example.raw.domain == domain])
        for domain in (WRITTEN, "clinical")
    }
    more = [
        *variants(by_domain[WRITTEN], _VARIANTS_OF_WRITTEN),
        *variants(by_domain["clinical"], _VARIANTS_OF_CLINICAL),
    ]
    known = {example.raw.key for example in labelled}
    by_key = {raw.key: raw for raw in (*more, *text) if not raw.is_held_out}
    return [raw for key, raw in by_key.items() if key not in known]


def prepare_teacher(
    build: Build, unlabelled: Sequence[RawSentence], labelled: Sequence[Labelled]
) -> None:
    usual = labelled_data.UsualCues(_training_split(labelled))
    real = [raw for raw in unlabelled if raw.domain != VARIANTS]
    build.write_data("public", lambda: labelled_data.public(Path(data_folder()), usual))
    build.write_data("affixes", lambda: labelled_data.affix_examples(real, usual))


def _teachers_labels(build: Build, unlabelled: Sequence[RawSentence]) -> Labels:
    build.announce("Label the text")
    path = build.folder / "labels.jsonl.xz"
    if not path.exists():
        teacher: Any = load_backend(build.folder / "teacher", build.device)
        teacher.mixed_precision = build.device != "cpu"
        teaching.label_in_parts(teacher, unlabelled, build.folder / "labels").write(path)
    return Labels.read(path)
