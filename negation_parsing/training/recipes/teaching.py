"""What a model finds in raw text: labels for a student, and cues for a gate."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.gate import Gate, learn_gate
from negation_parsing.errors import InputError
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.raw_text import RawSentence

# Labels are stored after each part, so that a break loses little.
SENTENCES_PER_PART = 5000


def label(model: Any, text: Sequence[RawSentence]) -> Labels:
    labels = Labels(model.phenomena, {})
    for raw, answer in zip(text, _answers(model, [raw.tokenised() for raw in text]), strict=True):
        if answer:
            labels.add(raw.key, answer)
    return labels


def _answers(model: Any, sentences: list[Sentence]) -> list[Sentence | None]:
    """None stands for a sentence that is past the model's limits."""
    try:
        return model.annotate(sentences)
    except InputError:
        if len(sentences) == 1:
            return [None]
        middle = len(sentences) // 2
        return _answers(model, sentences[:middle]) + _answers(model, sentences[middle:])


def label_in_parts(model: Any, text: Sequence[RawSentence], folder: Path) -> Labels:
    folder.mkdir(parents=True, exist_ok=True)
    labels = Labels(model.phenomena, {})
    for first in range(0, len(text), SENTENCES_PER_PART):
        part = folder / f"{first}.jsonl.xz"
        if not part.exists():
            label(model, text[first : first + SENTENCES_PER_PART]).write(part)
            print(f"{min(first + SENTENCES_PER_PART, len(text)):,} of {len(text):,}", flush=True)
        labels.rows |= Labels.read(part).rows
    return labels


def widened_gate(gate: Gate, export: Path, text: Sequence[RawSentence]) -> Gate:
    """A model finds cues that its training data lacks, and `gate` would lose those."""
    model = ExportedModel(export)
    tokenised = (raw.tokenised() for raw in text)
    skipped = [sentence for sentence in tokenised if not gate.admits(sentence.tokens)]
    answers = (
        answer
        for first in range(0, len(skipped), SENTENCES_PER_PART)
        for answer in _answers(model, skipped[first : first + SENTENCES_PER_PART])
        if answer
    )
    return gate | learn_gate(answers, model.phenomena)


def taught(labels: Labels, text: Sequence[RawSentence]) -> Iterator[Sentence]:
    return (labels.labelled(raw) for raw in text if raw.key in labels.rows)
