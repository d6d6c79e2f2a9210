"""A system's sentence beside the gold one, with its errors."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from negation_parsing.annotation import NEGATION, Negation, Sentence, in_order
from negation_parsing.errors import InputError
from negation_parsing.reports import highlights
from negation_parsing.reports.controls import EXPLANATIONS
from negation_parsing.reports.excerpt import Excerpt
from negation_parsing.reports.flags import noun
from negation_parsing.reports.markup import escape, readable
from negation_parsing.scoring.breakdown import Error, sentence_errors


class _Pair(NamedTuple):
    gold: Negation | None
    system: Negation | None
    errors: list[Error]


def compared_phenomena(gold: Sentence, system: Sentence) -> list[str]:
    """Those that both label. An unlabelled side would turn every instance into an error."""
    both = [name for name in in_order(gold.annotated) if name in system.annotated]
    if not both:
        lacking, other = (system, gold) if gold.annotated else (gold, system)
        raise InputError(
            f"this sentence is unlabelled: it has no {(other.annotated or [NEGATION])[0]} "
            "annotation to compare",
            lacking.location,
        )
    return both


def comparison_html(gold: Sentence, system: Sentence) -> str:
    compared = compared_phenomena(gold, system)
    gold_text, system_text = Excerpt(gold), Excerpt(system)
    rows = []
    for phenomenon in highlights.marked_phenomena([gold, system]):
        errors = sentence_errors(gold, system, phenomenon) if phenomenon in compared else []
        for pair in _pairs(gold.instances(phenomenon), system.instances(phenomenon), errors):
            verdict = "".join(_error(error, phenomenon) for error in pair.errors)
            rows.append(
                _row(
                    _side(gold, gold_text, pair.gold, phenomenon),
                    _side(system, system_text, pair.system, phenomenon),
                    verdict + _differences(pair, gold_text),
                )
            )
    if not rows:
        return highlights.plain_line(system_text, f"both: {highlights.absence(compared)}")
    return "".join(rows) + highlights.whole_sentence(system_text)


def _pairs(
    gold: Iterable[Negation], system: Iterable[Negation], errors: list[Error]
) -> list[_Pair]:
    """The instances in cue order, each with its counterpart and what is wrong with the two."""
    wrong: dict[tuple[int, int], _Pair] = {}
    for error in errors:
        # By identity, since a system can give the same instance twice.
        key = id(error.gold), id(error.system)
        wrong.setdefault(key, _Pair(error.gold, error.system, [])).errors.append(error)
    taken = {identity for key in wrong for identity in key}
    right = (
        sorted((each for each in side if id(each) not in taken), key=lambda each: each.cue)
        for side in (gold, system)
    )
    pairs = [*wrong.values(), *(_Pair(ours, theirs, []) for ours, theirs in zip_longest(*right))]
    return sorted(pairs, key=lambda pair: min(side.cue for side in pair[:2] if side))


def _side(sentence: Sentence, excerpt: Excerpt, instance: Negation | None, phenomenon: str) -> str:
    if instance:
        return highlights.instance_line(excerpt, instance, phenomenon)
    if phenomenon in sentence.annotated:
        return f'<div class="absent">no such {escape(noun(phenomenon))}</div>'
    name = escape(readable(phenomenon))
    return f'<div class="absent">unlabelled for {name}, so not compared</div>'


def _row(gold: str, system: str, errors: str) -> str:
    return (
        f'<div class="pair"><div class="side gold"><span class="owner">Gold</span>{gold}</div>'
        f'<div class="side system"><span class="owner">System</span>{system}</div>'
        f"""{errors and f'<div class="verdict">{errors}</div>'}</div>"""
    )


def _error(error: Error, phenomenon: str) -> str:
    return (
        f'<span class="error" data-kind="{escape(error.kind)}" '
        f'data-cue-kind="{escape(error.cue_kind)}" data-phenomenon="{escape(phenomenon)}" '
        f'title="{EXPLANATIONS[error.kind]}"><b>{escape(readable(error.kind))}</b> '
        f"{escape(readable(error.cue_kind))} cue</span>"
    )


def _differences(pair: _Pair, excerpt: Excerpt) -> str:
    """The words on which the two disagree, which are hard to spot in a long sentence."""
    if not (pair.errors and pair.gold and pair.system):
        return ""
    changes = "; ".join(_changes(pair.gold, pair.system, excerpt))
    return f'<span class="differences">{changes}</span>'


def _changes(gold: Negation, system: Negation, excerpt: Excerpt) -> Iterator[str]:
    for role in "cue", "scope", "event":
        ours, theirs = set(getattr(gold, role)), set(getattr(system, role))
        for verb, pieces in ("lacks", ours - theirs), ("adds", theirs - ours):
            if ranges := excerpt.ranges(tuple(sorted(pieces))):
                words = " … ".join(excerpt.text[start:end] for start, end in ranges)
                yield f"{role} {verb} <q><bdi>{escape(words)}</bdi></q>"
