"""Labels written into a text: ``{n|No} [n|fever]`` has a cue, and words with a flag.

The letters are the flags, and several may combine. Nothing says which cue a flagged span belongs
to, so that is worked out from their order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from negation_parsing.annotation import FLAGS, Negation, Span
from negation_parsing.errors import InputError
from negation_parsing.training.recipes.labelled_text import LabelledText

PHENOMENON_OF_LETTER = dict(zip("nucho", FLAGS.values(), strict=True))

_MARK = re.compile(r"([\[{])([nucho]{1,5})\||[\]}]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.?!](?!\w)|\n")
_CLAUSE_END = re.compile(r"[,;.\n]")
_ENDS_HEADING = re.compile(r"(?![\w-])[^.,;\n]{0,40}(:|\n)")

# Whether it is a cue, its letters, and its offsets.
Mark = tuple[bool, str, int, int]


def parse_markup(markup: str) -> LabelledText:
    text, position = "", 0
    opened: list[tuple[str, str, int]] = []
    marks: list[Mark] = []
    for match in _MARK.finditer(markup):
        text += markup[position : match.start()]
        position = match.end()
        if match[1]:
            opened.append((match[1], match[2].lower(), len(text)))
        elif opened and opened[-1][0] + match[0] in ("[]", "{}"):
            bracket, letters, start = opened.pop()
            marks.append((bracket == "{", letters, start, len(text)))
        else:
            text += match[0]
    if opened:
        raise InputError("a mark is not closed")
    return linked(text + markup[position:], marks)


def linked(text: str, marks: Iterable[Mark]) -> LabelledText:
    """An instance for each cue, with the flagged spans that belong to it as its target."""
    spans: dict[tuple[bool, str], set[Span]] = defaultdict(set)
    for is_cue, letters, start, end in marks:
        for letter in letters:
            spans[is_cue, letter].add(Span(start, end, text[start:end]))
    return LabelledText(
        text,
        {
            name: _instances(text, sorted(spans[True, letter]), sorted(spans[False, letter]))
            for letter, name in PHENOMENON_OF_LETTER.items()
        },
    )


def _instances(text: str, cues: Sequence[Span], flagged: Sequence[Span]) -> list[Negation[Span]]:
    if flagged and not cues:
        raise InputError("flagged words have no cue")
    targets: dict[Span, list[Span]] = {cue: [] for cue in cues}
    trailing = {cue for cue in cues if not _leads_a_span(text, cue, flagged)}
    for span in flagged:
        before = [cue for cue in cues if cue.start <= span.start]
        after = cues[len(before) : len(before) + 1]
        if after and after[0] in trailing and _looks_back(text, span, before, after[0], trailing):
            owner = after[0]
        elif before and not _SENTENCE_END.search(text, before[-1].end, span.start):
            owner = before[-1]
        else:
            headings = [cue for cue in before if _ENDS_HEADING.match(text, cue.end)]
            owner = (headings or before or after)[-1]
        targets[owner].append(span)
    return [Negation((cue,), target=tuple(targets[cue])) for cue in cues]


def _leads_a_span(text: str, cue: Span, flagged: Sequence[Span]) -> bool:
    following = next((span for span in flagged if span.start >= cue.end), None)
    return bool(following and not _CLAUSE_END.search(text, cue.end, following.start))


def _looks_back(
    text: str, span: Span, before: Sequence[Span], cue: Span, trailing: set[Span]
) -> bool:
    """Whether `cue`, which follows the span, is its verdict or the answer to its question."""
    if before and before[-1] not in trailing:
        lead = text[before[-1].end : span.start]
        if not _SENTENCE_END.search(lead):
            has_own_clause = _CLAUSE_END.search(lead) or text.startswith(":", span.end)
            return bool(has_own_clause) and not _CLAUSE_END.search(text, span.end, cue.start)
    ends = _SENTENCE_END.findall(text, span.end, cue.start)
    return not ends or ends[0] == "?" or not before
