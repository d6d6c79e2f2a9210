"""The packaged model: a small hybrid that learns from a large one's labels on raw text."""

import shutil
from collections.abc import Iterator, Sequence
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import digest_of
from negation_parsing.decoding.gate import learn_gate
from negation_parsing.errors import InputError
from negation_parsing.inference.loading import load_sentence_model
from negation_parsing.inference.sentence_wrapper import SentenceModel
from negation_parsing.training.recipes import RECIPE_DATA, card, labelled_data, large
from negation_parsing.training.recipes.augmentation import augmented
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import WRITTEN, Labelled
from negation_parsing.training.recipes.raw_text import RawSentence
from negation_parsing.training.recipes.selection import choose
from negation_parsing.training.recipes.small_encoder import write_small_encoder

COST = """\
It takes nearly three hours on two cores with bfloat16: 80 minutes for the teacher, 15 to label,
and an hour for the student. --labels saves the first two. Allow three times that without
bfloat16, and 8 GB of memory, 6 GB of disk and 0.7 GB of downloads."""

STUDENT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
STUDENT_LAYERS = 4
STUDENT_FEED_FORWARD = 512

_ENCODER_KEY = "model.encoder.model_name"
_SENTENCES_FOR_CUTTING = 1500
_LICENCE = "LICENSE-encoder.txt"
_COPIES_BY_DOMAIN = {WRITTEN: 3, "clinical": 3}


def check(build: Build) -> None:
    if not build.text:
        raise InputError("the packaged recipe learns from raw text; name a folder with --text")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    large.write_labelled_data(build, text, labelled)
    build.write_data("variants", lambda: _augmented(labelled))
    candidates = labelled_data.unlabelled(text, labelled)
    trainings: dict[str, dict[str, Any]] = {}
    if build.labels:
        labels = Labels.read(build.labels)
    else:
        trainings = large.train(build, large.self_training_text(build, text))
        trainings["teacher"] = trainings.pop("large")
        labels = _teachers_labels(build, candidates, labelled)
    count = sum(raw.key in labels.rows for raw in candidates)
    print(f"The text has {count:,} of the teacher's {len(labels.rows):,} sentences.")
    if not count:
        raise InputError("none of these labels is for a sentence of the text", str(build.labels))
    build.write_data("taught", lambda: labels.joined_with(candidates))

    encoder = build.folder / "encoder"
    if not encoder.exists():
        pretrained = build.overrides.get(_ENCODER_KEY, STUDENT_ENCODER)
        typical = [raw.text for raw in sorted(text)[:_SENTENCES_FOR_CUTTING]]
        write_small_encoder(pretrained, STUDENT_LAYERS, STUDENT_FEED_FORWARD, typical, encoder)
    trainings["student"] = build.train("student", "recipes/student", {_ENCODER_KEY: str(encoder)})
    build.export("student", build.output, gate_text=candidates)
    shutil.copyfile(RECIPE_DATA / _LICENCE, build.output / _LICENCE)
    card.write(build, labelled, text, trainings, count)


def _augmented(labelled: Sequence[Labelled]) -> Iterator[Sentence]:
    dev = {example.raw.text for example in labelled if example.is_dev}
    for domain, copies in _COPIES_BY_DOMAIN.items():
        examples = (example for example in labelled if example.raw.domain == domain)
        new_sentences = augmented(labelled_data.training_split(examples), copies)
        yield from (variant for variant in new_sentences if variant.text not in dev)


def chosen_for_teacher(
    candidates: Sequence[RawSentence], labelled: Sequence[Labelled]
) -> list[RawSentence]:
    sentences = labelled_data.training_split(labelled)
    cues = labelled_data.negation_cues(labelled_data.UsualCues(sentences))
    return choose(candidates, cues, learn_gate(sentences, labelled_data.PHENOMENA))


def _teachers_labels(
    build: Build, candidates: Sequence[RawSentence], labelled: Sequence[Labelled]
) -> Labels:
    path = build.folder / "labels.jsonl.xz"
    if not path.exists():
        teacher = _fastest_teacher(build)
        build.announce("Label the text")
        chosen = chosen_for_teacher(candidates, labelled)
        teacher_id = f"build {build.device} {digest_of(build.folder / 'large/best.th')}"
        Labels.from_teacher(teacher, teacher_id, chosen).write(path)
    return Labels.read(path)


def _fastest_teacher(build: Build) -> SentenceModel:
    if build.device != "cpu":
        return load_sentence_model(build.folder / "large", build.device)
    export = build.folder / "teacher"
    build.export("large", export)
    return load_sentence_model(export, gate=False)
