"""A sentence as HTML. Each instance has a line of its own, so scopes never cover each other."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from negation_parsing.annotation import (
    NEGATION,
    NOT_IN_WORD,
    TARGET,
    Negation,
    Sentence,
    in_order,
)
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.flags import flag_html, noun
from negation_parsing.reports.markup import counted, escape, readable, remark

LONGEST_REPEATED = 100
"""Of a sentence with more tokens, a line shows only the instance and the words around it."""
CONTEXT_TOKENS = 6

# Bold, underline, italic and highlight still tell the roles apart where a viewer strips the styles.
_MARKS = {
    "cue": ('<b class="np-cue" title="cue">', "</b>"),
    "scope": ('<u class="np-scope" title="scope">', "</u>"),
    "event": ('<i class="np-event" title="event">', "</i>"),
    TARGET: ('<mark class="np-target" title="target">', "</mark>"),
}
_GAP = '<span class="np-gap" title="words left out"> … </span>'


def sentence_html(sentence: Sentence) -> str:
    excerpt = Excerpt(sentence)
    lines = [
        instance_line(excerpt, instance, phenomenon)
        for phenomenon in marked_phenomena([sentence])
        for instance in sentence.instances(phenomenon)
    ]
    if lines:
        lines.append(whole_sentence(excerpt))
    else:
        lines.append(plain_line(excerpt, absence(sentence.annotated)))
    if sentence.annotated and NEGATION not in sentence.annotated:
        lines.append(remark("Unlabelled for negation."))
    return "".join(lines)


def marked_phenomena(sentences: Iterable[Sentence]) -> tuple[str, ...]:
    """Those that have an instance."""
    return in_order(
        name for sentence in sentences for name in sentence.annotated if sentence.instances(name)
    )


def scope_is_target(instance: Negation, phenomenon: str) -> bool:
    """Whether the scope is only a copy of the target, as in a flag learnt from targets alone."""
    if phenomenon == NEGATION or instance.target is None:
        return False
    # A model can put a cue in its target, but never in its scope.
    return set(instance.scope) - set(instance.cue) == set(instance.target) - set(instance.cue)


def absence(annotated: Sequence[str]) -> str:
    """What a sentence without instances is known to lack."""
    if len(annotated) > 2:
        return "no cue"
    return escape(", ".join(f"no {noun(phenomenon)}" for phenomenon in annotated) or "unlabelled")


def plain_line(excerpt: Excerpt, label: str) -> str:
    return _line("", excerpt, escape(excerpt.text), label)


def instance_line(excerpt: Excerpt, instance: Negation, phenomenon: str) -> str:
    label = escape(readable(phenomenon))
    if instance.confidence is not None:
        label += f' <span class="np-confidence" title="confidence">{instance.confidence:.2f}</span>'
    if scope_is_target(instance, phenomenon):
        instance = replace(instance, scope=())
    pieces = (*instance.cue, *instance.scope, *instance.event, *(instance.target or ()))
    if len(excerpt.tokens) > LONGEST_REPEATED:
        text = _cropped(excerpt, instance, {piece.token for piece in pieces})
    else:
        text = excerpt.marked(instance, _MARKS, escape)
    before, target_end, after = text.rpartition(_MARKS[TARGET][1])
    if target_end:
        text = f"{before}{flag_html(phenomenon)}{target_end}{after}"
    strays = dict.fromkeys(piece for piece in pieces if piece.start == NOT_IN_WORD)
    return _line(phenomenon, excerpt, text, label) + "".join(
        remark(f"“{piece.text}” is not in “{excerpt.tokens[piece.token]}”, which is marked whole.")
        for piece in strays
    )


def whole_sentence(excerpt: Excerpt) -> str:
    """The folded text of a sentence whose lines are cropped; nothing for any other."""
    if len(excerpt.tokens) <= LONGEST_REPEATED:
        return ""
    return (
        '<details class="np-whole"><summary>Lines leave out distant unmarked words. '
        f"Show all {counted(len(excerpt.tokens), 'token')}</summary>"
        f"{_text(excerpt, escape(excerpt.text))}</details>"
    )


def legend(sentences: Sequence[Sentence]) -> str:
    """A sample of each mark. The lines name their phenomena, so one colour stands for all."""
    phenomena = marked_phenomena(sentences)
    if not phenomena:
        return ""
    instances = (instance for sentence in sentences for instance in sentence.all_instances)
    has_targets = any(instance.target for instance in instances)
    marks = " ".join(
        f"{start}{role}{end}"
        for role, (start, end) in _MARKS.items()
        if has_targets or role != TARGET
    )
    return f'<div class="np-legend" data-phenomenon="{escape(phenomena[0])}">{marks}</div>'


def _cropped(excerpt: Excerpt, instance: Negation, marked: set[int]) -> str:
    final = len(excerpt.tokens) - 1
    windows: list[tuple[int, int]] = []
    for token in sorted(marked):
        first = max(token - CONTEXT_TOKENS, 0)
        if windows and first <= windows[-1][1] + 1:
            first = windows.pop()[0]
        windows.append((first, min(token + CONTEXT_TOKENS, final)))
    texts = [
        excerpt.marked(instance, _MARKS, escape, excerpt.token_range(*ends)) for ends in windows
    ]
    before, after = (_GAP if cut else "" for cut in (windows[0][0] > 0, windows[-1][1] < final))
    return before + _GAP.join(texts) + after


def _line(phenomenon: str, excerpt: Excerpt, text: str, label: str) -> str:
    return (
        f'<div class="np-line" data-phenomenon="{escape(phenomenon)}">{_text(excerpt, text)}'
        f'<div class="np-label">{label}</div></div>'
    )


def _text(excerpt: Excerpt, text: str) -> str:
    return f'<div class="np-text" dir="{excerpt.direction}">{text}</div>'
