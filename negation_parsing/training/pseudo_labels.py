"""A teacher's labels on raw text. They are cached, so that an interrupted job goes on."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from negation_parsing.annotation import Negation, Part, Piece, Sentence
from negation_parsing.corpora.syntax.cache import Tokens, cached_parses
from negation_parsing.errors import InputError
from negation_parsing.text.batching import group_by_length

# Labels are stored after each batch of this many sentences.
_BATCH_SIZE = 256


def pseudo_label(
    sentences: Sequence[Sentence],
    teacher_id: str,
    load_teacher: Callable[[], Any],
    gated: bool = False,
) -> list[Sentence | None]:
    """Each sentence with the teacher's labels, or None if the teacher gives it no answer.

    `teacher_id` keys the cache, and the teacher is loaded only if that lacks a sentence. With
    `gated`, the sentences that the teacher's gate skips get None.
    """

    def label(missing: Sequence[Tokens]) -> Iterator[tuple[Tokens, Any]]:
        teacher = load_teacher()
        if gated and teacher.gate:
            yield from ((tokens, None) for tokens in missing if not teacher.gate.admits(tokens))
            missing = list(filter(teacher.gate.admits, missing))
        for group in group_by_length(list(map(len, missing)), max_size=_BATCH_SIZE):
            batch = [Sentence(missing[index]) for index in group]
            for sentence, answer in zip(batch, answers(teacher, batch), strict=True):
                yield sentence.tokens, _encoded(answer) if answer else None

    stored = cached_parses(teacher_id, (sentence.tokens for sentence in sentences), label)
    return [_decoded(sentence, stored[sentence.tokens]) for sentence in sentences]


def answers(model: Any, sentences: Sequence[Sentence]) -> list[Sentence | None]:
    """The model's answers, with None for each sentence that is past its limits."""
    try:
        return model.annotate(sentences)
    except InputError:
        if len(sentences) == 1:
            return [None]
        middle = len(sentences) // 2
        return answers(model, sentences[:middle]) + answers(model, sentences[middle:])


def _encoded(sentence: Sentence) -> dict[str, list[list[Part | None]]]:
    return {
        name: [[each.cue, each.scope, each.event, each.target] for each in sentence.instances(name)]
        for name in sentence.annotated
    }


def _decoded(sentence: Sentence, labels: dict[str, Any] | None) -> Sentence | None:
    if labels is None:
        return None
    return sentence.with_annotation({name: map(_instance, labels[name]) for name in labels})


def _instance(parts: list[Any]) -> Negation:
    cue, scope, event, target = (tuple(Piece(*piece) for piece in part or ()) for part in parts)
    return Negation(cue, scope, event, target=None if parts[-1] is None else target)
