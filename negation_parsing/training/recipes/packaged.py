"""A packaged model: a BiLSTM that learns from labelled documents and a teacher's pseudo-labels."""

import os
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from negation_parsing.annotation import FLAGS
from negation_parsing.common.files import atomic_output, digest_of
from negation_parsing.common.installing import shipped_folder
from negation_parsing.decoding.bilstm.lexicon import write_lexicon
from negation_parsing.errors import InputError
from negation_parsing.inference.loading import open_model
from negation_parsing.runtime import packaged_language
from negation_parsing.runtime.checksums import write_checksums
from negation_parsing.training.recipes import RECIPE_DATA
from negation_parsing.training.recipes.build import Build
from negation_parsing.training.recipes.composing import paragraphs, relaid
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.packaged_corpus import CorpusData
from negation_parsing.training.recipes.packaged_english import EnglishData
from negation_parsing.training.recipes.raw_text import RawSentence

COST = """\
With --labels it takes about half an hour on one core with bfloat16. Without, the teacher adds one
to two hours on two cores. Allow three times that without bfloat16, and 12 GB of memory, 8 GB of
disk and 1.6 GB of downloads."""

_LICENCE = "LICENSE-encoder.txt"
_TEACHERS_KEYS = ("model.", "data_loader.batch_sampler.")
_WORD = re.compile(r"[^\W_]+|\S")

Trainings = dict[str, dict[str, Any]]


class LanguageData(Protocol):
    """What differs between languages. `candidates` are the raw sentences that may be learned."""

    candidates: Sequence[RawSentence]
    teacher_folder: str

    def documents(self) -> Iterable[LabelledText]:
        """The labelled texts that the student learns from."""

    def train_teacher(self) -> Trainings: ...

    def chosen_for_teacher(self) -> Sequence[RawSentence]: ...

    def write_card(self, trainings: Mapping[str, Mapping[str, Any]], taught: int) -> None: ...


def check(build: Build) -> None:
    if not build.text:
        raise InputError("the packaged recipe learns from raw text; name a folder with --text")
    _config_of(build.language)


def run(build: Build) -> None:
    config = _config_of(build.language)
    data = CorpusData(build, config) if config else EnglishData(build)
    trainings, taught = train(build, data, config or "recipes/packaged")
    data.write_card(trainings, taught)


def train(build: Build, data: LanguageData, config: str | Path) -> tuple[Trainings, int]:
    """Train and export the model. The number is that of the pseudo-labelled sentences."""
    build.write_texts("documents", data.documents)
    trainings = {} if build.labels else data.train_teacher()
    labels = Labels.read(build.labels) if build.labels else _teachers_labels(build, data)
    taught = [raw for raw in data.candidates if raw.key in labels.rows]
    print(f"The text has {len(taught):,} of the teacher's {len(labels.rows):,} sentences.")
    if not taught:
        raise InputError("none of these labels is for a sentence of the text", str(build.labels))
    build.write_texts("pseudo_labelled", lambda: _pseudo_labelled_documents(labels, taught))
    texts = [raw.text for raw in data.candidates] + [each.text for each in data.documents()]
    words = list(chain.from_iterable(map(_WORD.findall, texts)))
    with atomic_output(build.folder / "data/words.txt") as stream:
        stream.writelines(f"{word}\n" for word in dict.fromkeys(map(str.lower, words)))

    # By default, oneDNN forgets its kernels faster than the batches' shapes come round again.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "30000")
    trainings["student"] = _for_the_student(build).train("student", config)
    build.export("student", build.output)
    write_lexicon(words, build.output)
    write_checksums(build.output)
    shutil.copyfile(RECIPE_DATA / _LICENCE, build.output / _LICENCE)
    return trainings, len(taught)


def _config_of(language: str | None) -> Path | None:
    """That of a language with a corpus, which is any but English."""
    if language and language.lower().endswith(".jsonnet"):
        if not Path(language).is_file():
            raise InputError("there is no such config", language)
        return Path(language).resolve()
    name = packaged_language(language)
    shipped = shipped_folder("training_configs") / f"recipes/packaged_{name}.jsonnet"
    return shipped if shipped.exists() else None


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


def _teachers_labels(build: Build, data: LanguageData) -> Labels:
    path, run = build.folder / "labels.jsonl.xz", build.folder / data.teacher_folder
    if not path.exists():
        if build.device == "cpu":
            export = build.folder / "teacher_export"
            build.export(data.teacher_folder, export)
            teacher = open_model(export, gate=False)
        else:
            teacher = open_model(run, build.device)
        build.announce("Label the text")
        teacher_id = f"build {build.device} {digest_of(run / 'best.th')}"
        Labels.from_teacher(teacher, teacher_id, data.chosen_for_teacher()).write(path)
    return Labels.read(path)


def _pseudo_labelled_documents(
    labels: Labels, text: Iterable[RawSentence]
) -> Iterator[LabelledText]:
    """The teacher's sentences, in paragraphs of one domain.

    Its `historical` is left out of medical text, since it may take lasting diseases for that.
    So is the cue *nº*, which a teacher's tokenizer turns into *no*.
    """
    draw = random.Random(0)
    by_domain = defaultdict(list)
    for raw in text:
        annotation = {
            name: [each for each in instances if each.cue[0].text.lower() != "nº"]
            for name, instances in labels.instances(raw.key, raw.text).items()
        }
        if raw.domain in ("clinical", "biomedical"):
            annotation.pop(FLAGS["historical"], None)
        by_domain[raw.domain].append(LabelledText(raw.text, annotation))
    for sentences in by_domain.values():
        yield from (relaid(each, draw) for each in paragraphs(sentences, draw))
