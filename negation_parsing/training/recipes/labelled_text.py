"""Labelled texts that are not yet split, so that they can be joined and laid out anew."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from negation_parsing.annotation import Negation, Sentence, Source, Span
from negation_parsing.documents import records
from negation_parsing.documents.spans import spans_by_phenomenon

Annotation = Mapping[str, Sequence[Negation[Span]]]


class LabelledText(NamedTuple):
    text: str
    annotation: Annotation

    @classmethod
    def of(cls, sentence: Sentence) -> "LabelledText":
        return cls(sentence.text, spans_by_phenomenon([sentence], sentence.annotated))

    def to_json(self) -> records.Record:
        return records.to_record(Source(self.text), self.annotation)

    def moved(self, text: str, new_offset: Callable[[int], int] = int) -> "LabelledText":
        """The same annotation on another text."""

        def spans(part: Sequence[Span]) -> tuple[Span, ...]:
            ranges = [(new_offset(start), new_offset(end)) for start, end, _ in part]
            return tuple([Span(start, end, text[start:end]) for start, end in ranges])

        def instance(old: Negation[Span]) -> Negation[Span]:
            target = None if old.target is None else spans(old.target)
            return Negation(spans(old.cue), spans(old.scope), spans(old.event), None, target)

        annotation = {name: list(map(instance, listed)) for name, listed in self.annotation.items()}
        return LabelledText(text, annotation)


def joined(parts: Iterable[LabelledText | str]) -> LabelledText:
    """The texts one after another. A phenomenon is labelled only if it is in all of them."""
    parts = list(parts)
    text = "".join(part if isinstance(part, str) else part.text for part in parts)
    annotations, offset = [], 0
    for part in parts:
        if isinstance(part, LabelledText):
            annotations.append(part.moved(text, offset.__add__).annotation)
        offset += len(part if isinstance(part, str) else part.text)
    shared = [name for name in annotations[0] if all(name in each for each in annotations)]
    return LabelledText(
        text,
        {name: [instance for each in annotations for instance in each[name]] for name in shared},
    )
