"""Writing sentences as a brat folder."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from negation_parsing.annotation import Sentence, Source
from negation_parsing.common.files import atomic_folder
from negation_parsing.corpora.base import SPLITS, by_source, with_own_text
from negation_parsing.corpora.formats.brat import ann_file, sidecar_file
from negation_parsing.corpora.formats.brat.links import without_cue
from negation_parsing.corpora.formats.brat.sidecar_file import Sidecar
from negation_parsing.documents.spans import spans_by_phenomenon
from negation_parsing.errors import InputError

# brat draws a whole document at once, and is slow on long ones.
_SENTENCES_IN_DOCUMENT = 100
# The fields that only repeat what a sentence holds.
_SENTENCE_FIELDS = {"tokens", "starsem"}
_UNSAFE_IN_NAME = re.compile(r"[^A-Za-z0-9]+")
_NAME_CHARACTERS = 60


def write_folder(sentences: Iterable[Sentence], path: str | Path) -> None:
    """Write a new folder, a document at a time. Several splits each get a subfolder."""
    if str(path) == "-":
        raise InputError("brat is a folder of files, so it cannot go to standard output")
    with atomic_folder(path) as folder:
        splits = set()
        phenomena: set[str] = set()
        for position, (document, separate) in enumerate(_documents(sentences), 1):
            first = document[0]
            split = first.split if first.split in SPLITS else ""
            splits.add(split)
            phenomena.update(first.annotated)
            (folder / split).mkdir(exist_ok=True)
            try:
                _write_document(document, separate, position, folder / split)
            except InputError as error:
                raise error.at(first.location) from None
        if len(splits) == 1 and (split := splits.pop()):
            for file in list((folder / split).iterdir()):
                file.rename(folder / file.name)
            (folder / split).rmdir()
        (folder / "annotation.conf").write_bytes(ann_file.configuration(phenomena).encode())


def _documents(sentences: Iterable[Sentence]) -> Iterator[tuple[list[Sentence], bool]]:
    """Each text's sentences; or, with True, a corpus's loose sentences joined one a line."""
    loose: list[Sentence] = []
    for run in by_source(sentence for sentence in sentences if sentence.tokens):
        first, source = run[0], run[0].source
        is_loose = not source or (
            len(run) == 1 and bool(first.number) and source.fields.keys() <= _SENTENCE_FIELDS
        )
        if loose and (
            not is_loose
            or len(loose) == _SENTENCES_IN_DOCUMENT
            or _origin(first) != _origin(loose[0])
        ):
            yield _joined(loose), True
            loose = []
        if is_loose:
            loose.append(first)
        else:
            yield run, False
    if loose:
        yield _joined(loose), True


def _origin(sentence: Sentence) -> tuple[object, ...]:
    return sentence.document, sentence.split, sentence.annotated


def _joined(sentences: Iterable[Sentence]) -> list[Sentence]:
    lines = list(map(with_own_text, sentences))
    source = Source("".join(f"{line.text}\n" for line in lines))
    joined, start = [], 0
    for line in lines:
        starts = tuple(start + offset for offset in line.starts)
        joined.append(replace(line, source=source, starts=starts))
        start += len(line.text) + 1
    return joined


def _write_document(sentences: list[Sentence], separate: bool, position: int, folder: Path) -> None:
    first = sentences[0]
    assert first.source
    instances = spans_by_phenomenon(sentences, first.annotated)
    every_instance = list(chain.from_iterable(instances.values()))
    sidecar = Sidecar(
        position=position,
        annotated=list(first.annotated),
        sha256=sidecar_file.digest(first.text),
        separate=separate,
        cues_in_scopes=any(without_cue(instance) != instance for instance in every_instance),
        fields=dict(first.source.fields),
        sentences=list(map(sidecar_file.describe, sentences)),
    )
    # The number keeps names apart and clear of those that a system or a split reserves.
    identifier = str(first.source.fields.get("id", first.document))
    name = f"{position:05}-{_UNSAFE_IN_NAME.sub('-', identifier).strip('-')[:_NAME_CHARACTERS]}"
    for suffix, content in (
        (".txt", first.text),
        (".ann", "".join(ann_file.format_lines(instances))),
        (".json", sidecar.dump()),
    ):
        (folder / (name.rstrip("-") + suffix)).write_bytes(content.encode("utf-8"))
