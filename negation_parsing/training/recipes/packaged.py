"""The packaged model: a BiLSTM that learns from labelled documents and a large model's labels."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from negation_parsing.common.files import digest_of
from negation_parsing.decoding.gate import learn_gate
from negation_parsing.errors import InputError
from negation_parsing.inference.loading import open_model
from negation_parsing.inference.sentence_wrapper import SentenceModel
from negation_parsing.training.recipes import RECIPE_DATA, card, labelled_data, large, packaged_data
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import Labelled
from negation_parsing.training.recipes.raw_text import RawSentence
from negation_parsing.training.recipes.selection import choose

COST = """\
With --labels it takes about half an hour on one core with bfloat16. Without, the teacher adds one
and a half hours on two cores. Allow three times that without bfloat16, and 8 GB of memory,
6 GB of disk and 0.7 GB of downloads."""

_LICENCE = "LICENSE-encoder.txt"
_TEACHERS_KEYS = ("model.", "data_loader.batch_sampler.")


def check(build: Build) -> None:
    if not build.text:
        raise InputError("the packaged recipe learns from raw text; name a folder with --text")


def run(build: Build) -> None:
    text = build.start()
    labelled = labelled_data.model_labelled(text)
    assert build.text
    passages = packaged_data.passages(build.text)
    further = () if build.labels else packaged_data.model_labelled_sentences(passages)
    large.write_labelled_data(build, text, labelled, further)
    build.write_texts(
        "documents", lambda: packaged_data.model_labelled_documents(labelled, passages)
    )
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
    build.write_texts(
        "pseudo_labelled", lambda: packaged_data.pseudo_labelled_documents(labels, candidates)
    )

    # By default, oneDNN forgets its kernels faster than the batches' shapes come round again.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "30000")
    trainings["student"] = _for_the_student(build).train("student", "recipes/packaged")
    build.export("student", build.output)
    shutil.copyfile(RECIPE_DATA / _LICENCE, build.output / _LICENCE)
    card.write(build, labelled, text, trainings, count, passages)


def _for_the_student(build: Build) -> Build:
    """If a teacher is trained too, overrides of the model and the sampler are the teacher's."""
    if build.labels:
        return build
    overrides = {
        key: build.overrides[key] for key in build.overrides if not key.startswith(_TEACHERS_KEYS)
    }
    if encoder := build.overrides.get("model.encoder.model_name"):
        overrides["model.word_pieces"] = encoder
    return replace(build, overrides=overrides)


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
        return open_model(build.folder / "large", build.device)
    export = build.folder / "teacher"
    build.export("large", export)
    return open_model(export, gate=False)
