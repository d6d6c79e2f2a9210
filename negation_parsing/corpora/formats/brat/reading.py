"""Reading the documents of a brat folder."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from negation_parsing.annotation import NEGATION, Negation, Sentence, Source, Span, in_order
from negation_parsing.common.files import read_text
from negation_parsing.corpora.base import Dropped, with_own_text
from negation_parsing.corpora.formats.brat import ann_file, nubes, offsets, sidecar_file
from negation_parsing.corpora.formats.brat.links import LinkedCues, without_cue
from negation_parsing.corpora.formats.brat.offsets import BOM
from negation_parsing.corpora.formats.brat.sidecar_file import Sidecar
from negation_parsing.corpora.formats.brat.type_names import TypeNames
from negation_parsing.documents.spans import attach_spans
from negation_parsing.errors import InputError
from negation_parsing.text import sentences_of
from negation_parsing.text.language import Language

_LINE_END = re.compile(r"\r\n?|\n")


class FolderReader:
    """Looks at all documents first, since one need not show what the corpus is labelled for."""

    def __init__(
        self, paths: list[Path], users_types: Mapping[str, str], language: Language
    ) -> None:
        self._split: Callable[[Source], Iterable[Sentence]]
        self._split = partial(sentences_of, bounded=False, language=language)
        self._is_nubes = nubes.uses_its_types(paths)
        if self._is_nubes:
            users_types = {**nubes.TYPES, **users_types}
            self._split = nubes.sentences_by_line
        self._sidecars = {path: sidecar_file.load(path.with_suffix(".json")) for path in paths}
        sidecars = filter(None, self._sidecars.values())
        names = TypeNames(users_types, {name for file in sidecars for name in file.annotated})
        self._parsed = {path: ann_file.parse(path.with_suffix(".ann"), names) for path in paths}
        entities = (entity for file in self._parsed.values() for entity in file.entities.values())
        self._phenomena = {entity.meaning for entity in entities if entity.is_cue} or {NEGATION}

    def in_order(self) -> list[Path]:
        """The documents in the order in which they were written, if they were written together."""
        paths = list(self._sidecars)
        if ordered := self._by_position(paths):
            return ordered
        by_folder = (list(run) for _, run in groupby(paths, lambda path: path.parent))
        return [path for run in by_folder for path in self._by_position(run) or run]

    def _by_position(self, paths: list[Path]) -> list[Path]:
        """Empty unless each document has a position of its own."""
        positions = {file.position: path for path in paths if (file := self._sidecars[path])}
        return [positions[key] for key in sorted(positions)] if len(positions) == len(paths) else []

    def read(self, path: Path, ignored: Counter[str]) -> Iterator[Sentence | Dropped]:
        """Annotation that is in no instance is added to `ignored`."""
        text_path, sidecar = path.with_suffix(".txt"), self._sidecars[path]
        if not text_path.is_file():
            raise InputError(f"its text, {text_path.name}, is missing", str(path))
        text = read_text(text_path)
        if sidecar:
            text = _as_written(text, sidecar, text_path)
        instances = self._instances(path, text, ignored)
        try:
            sentences = _unlabelled_sentences(text, sidecar, path, self._split)
            if not sentences:
                yield Dropped("the text is blank", str(text_path))
                return
            sentences = attach_spans(sentences, instances)
        except InputError as error:
            raise error.at(str(text_path)) from None
        line_starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
        for sentence in sentences:
            line = bisect_right(line_starts, sentence.starts[0])
            if sidecar and sidecar.separate:
                sentence = with_own_text(sentence)
            elif self._is_nubes and not sidecar:
                # Whatever read the whole text back from JSON Lines would split it differently.
                sentence = replace(with_own_text(sentence), number=str(line))
            yield replace(sentence, location=f"{text_path}:{line}")

    def _instances(
        self, path: Path, text: str, ignored: Counter[str]
    ) -> dict[str, list[Negation[Span]]]:
        cues, sidecar = LinkedCues(self._parsed[path]), self._sidecars[path]
        ignored.update(cues.ignored)
        try:
            instances = cues.instances(text, offsets.place(cues.entities, text))
        except InputError as error:
            hint = _offset_hint(path.with_suffix(".txt"))
            raise InputError(error.cause + hint, error.location) from None
        if not (sidecar and sidecar.cues_in_scopes):
            instances = {name: list(map(without_cue, listed)) for name, listed in instances.items()}
        labelled = in_order([*instances, *(sidecar.annotated if sidecar else self._phenomena)])
        return {name: instances.get(name, []) for name in labelled}


def _as_written(saved: str, sidecar: Sidecar, path: Path) -> str:
    """The text that the sidecar describes. Git and editors change line ends."""
    texts = [saved, _LINE_END.sub("\n", saved), _LINE_END.sub("\r\n", saved)]
    for text in (*texts, *(BOM + text for text in texts)):
        if sidecar_file.digest(text) == sidecar.sha256:
            return text
    raise InputError(
        f"the text has changed since {path.stem}.json was written; restore the text, or "
        "delete that file to have the text split and tokenised anew",
        str(path),
    )


def _offset_hint(text_path: Path) -> str:
    data = text_path.read_bytes()
    if b"\r" not in data and not data.startswith(BOM.encode()):
        return ""
    return f"; {text_path.name} has CRLF line ends or a byte order mark, which can shift offsets"


def _unlabelled_sentences(
    text: str, sidecar: Sidecar | None, path: Path, split: Callable[[Source], Iterable[Sentence]]
) -> list[Sentence]:
    if sidecar:
        source = Source(text, sidecar.fields)
        return sidecar_file.sentences_of(sidecar, source, path.with_suffix(".json"))
    source = Source(text, {"id": path.stem})
    return [replace(sentence, document=path.stem) for sentence in split(source)]
