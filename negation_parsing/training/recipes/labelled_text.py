"""Labelled texts that are not yet split, so that they can be joined and laid out anew."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from negation_parsing.annotation import Negation, Sentence, Source, Span
from negation_parsing.documents import records
from negation_parsing.documents.spans import attach_spans, spans_by_phenomenon
from negation_parsing.text import sentences_of
from negation_parsing.text.sentences import sentence_spans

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

    def closed_sentences(self) -> Iterator[Sentence]:
        """Its sentences, less those that an instance shares with another, as a heading's does."""
        instances = [each for listed in self.annotation.values() for each in listed]
        spans = {each: (*each.cue, *each.scope, *(each.target or ())) for each in instances}
        for start, end in sentence_spans(self.text):
            near = {
                each
                for each in instances
                if any(span.start < end and start < span.end for span in spans[each])
            }
            if all(
                start <= span.start and span.end <= end for each in near for span in spans[each]
            ):
                own = {
                    name: list(filter(near.__contains__, each))
                    for name, each in self.annotation.items()
                }
                part = LabelledText(self.text, own).moved(self.text[start:end], (-start).__add__)
                sentences = list(sentences_of(Source(part.text), split=False))
                yield from attach_spans(sentences, part.annotation)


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
