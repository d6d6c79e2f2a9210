"""Labels without their text: compressed offsets, keyed by a hash of the sentence.

The file is JSON Lines in xz. A header names the phenomena. Each further line holds a sentence's key
and its instances. An instance is its phenomenon's place in the header, and then its cue, scope,
event and target, each as a flat list of start and end offsets. With `"targets": false` in the
header, the empty targets mean that nobody marked any.
"""

import json
import lzma
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Negation, Sentence, Span
from negation_parsing.common.files import atomic_file
from negation_parsing.documents.spans import attach_spans
from negation_parsing.errors import InputError
from negation_parsing.training.pseudo_labels import pseudo_label
from negation_parsing.training.recipes.labelled_text import Annotation, LabelledText
from negation_parsing.training.recipes.raw_text import RawSentence

FORMAT_VERSION = 1


@dataclass
class Labels:
    phenomena: Sequence[str]
    rows: dict[str, list[list[Any]]]
    targets: bool = True

    @classmethod
    def from_teacher(cls, teacher: Any, teacher_id: str, text: Sequence[RawSentence]) -> "Labels":
        """Label `text`, less the sentences that the teacher gives no answer."""
        labels = cls(teacher.phenomena, {}, teacher.marks_targets)
        answers = pseudo_label([raw.tokenised() for raw in text], teacher_id, lambda: teacher)
        for raw, answer in zip(text, answers, strict=True):
            if answer:
                labels.add(raw.key, LabelledText.of(answer).annotation)
        return labels

    def add(self, key: str, annotation: Annotation) -> None:
        self.rows[key] = [
            [place, *map(_offsets, (each.cue, each.scope, each.event, each.target or ()))]
            for place, name in enumerate(self.phenomena)
            for each in annotation.get(name, ())
        ]

    def instances(self, key: str, text: str) -> dict[str, list[Negation[Span]]]:
        instances: dict[str, list[Negation[Span]]] = {name: [] for name in self.phenomena}
        for place, *parts in self.rows[key]:
            cue, scope, event, target = (_spans(text, offsets) for offsets in parts)
            instance = Negation(cue, scope, event, None, target if self.targets else None)
            instances[self.phenomena[place]].append(instance)
        return instances

    def labelled(self, raw: RawSentence) -> Sentence:
        return attach_spans([raw.tokenised()], self.instances(raw.key, raw.text))[0]

    def joined_with(self, text: Iterable[RawSentence]) -> Iterator[Sentence]:
        """The sentences of `text` that have labels here, with those labels."""
        return (self.labelled(raw) for raw in text if raw.key in self.rows)

    def write(self, path: Path) -> None:
        header = {"format_version": FORMAT_VERSION, "phenomena": list(self.phenomena)}
        if not self.targets:
            header["targets"] = False
        with atomic_file(path) as staged, lzma.open(staged, "wt", encoding="utf-8") as stream:
            for line in header, *sorted(self.rows.items()):
                stream.write(json.dumps(line, separators=(",", ":")) + "\n")

    @classmethod
    def read(cls, path: Path) -> "Labels":
        try:
            with lzma.open(path, "rt", encoding="utf-8") as stream:
                header = json.loads(stream.readline())
                if header["format_version"] == FORMAT_VERSION:
                    rows = dict(map(json.loads, stream))
                    return cls(header["phenomena"], rows, header.get("targets", True))
        except (lzma.LZMAError, EOFError, LookupError, TypeError, ValueError):
            raise InputError("this is not a whole file of labels", str(path)) from None
        raise InputError("these labels have a newer format; upgrade negation_parsing", str(path))


def _offsets(spans: Iterable[Span]) -> list[int]:
    return list(chain.from_iterable((span.start, span.end) for span in spans))


def _spans(text: str, offsets: list[int]) -> tuple[Span, ...]:
    pairs = zip(offsets[::2], offsets[1::2], strict=True)
    return tuple(Span(start, end, text[start:end]) for start, end in pairs)
