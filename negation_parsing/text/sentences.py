"""Sentence boundaries: the layout of lines first, then NLTK's Punkt within each block."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise
from typing import Any

_ABBREVIATIONS = frozenset(
    """a.m al approx apr aug ave b.i.d ca capt cf co col corp dec dept dr e.g eq esp etc feb fig
    figs ft gen gov hr hrs i.e i.v inc incl jan jr jul jun lb lbs lt ltd messrs min mr mrs ms mt
    nov oct oz p.m p.o ph.d pp prof pt q.d ref resp rev sec sen sep sept sgt sp spp sr st t.i.d u.k
    u.s u.s.a viz vol vs yr yrs""".split()
)
# With a capital, these words are rarely inside a sentence.
_OPENERS = frozenset(
    """a after all an and as at but do for he her his however if in it its my neither never no
    nobody none not nothing on our patient please she so that the their then there these they this
    those we what when you your""".split()
)
# A sentence rarely ends with one of these.
_JOINERS = frozenset(
    """a an and any are as at be been but by for from had has have his in is my neither nor
    of on or our than that the their to was were with without your""".split()
)
# A full line was probably broken to fit a page, and a short one was not.
_FULL_LINE_CHARACTERS = 55
_SHORT_LINE_CHARACTERS = 25
_STRETCH_CHARACTERS = 20_000

_LINE = re.compile(r"[^\r\n\f\v\x85\u2028\u2029]+")
_LIST_MARKER = re.compile(r"\s*(?:[-*+•◦▪‣–—]|#{1,6}|\(?(?:\d{1,3}|[a-z])\)|\d{1,2}\.)\s+")
_HEADING = re.compile(r"\s*[A-Z][\w /]{0,30}:(?:\s|$)")
_TITLE = re.compile(r"#{1,6}\s")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*")
_FIRST_WORD = re.compile(r"\W*(\w+)")
_MISSING_SPACE = re.compile(r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]|I\b)|(?<=[。！？])")
_NUMBERED = re.compile(r"(?i)(?<=\bno)\.(?=\s*\d)")
_SAME_LENGTH_COPY = str.maketrans("“”‘’", "\"\"''")


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    # Punkt's trained parameters are a download, so it gets these lists instead.
    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS)
    parameters.sent_starters = set(_OPENERS)
    return PunktSentenceTokenizer(parameters)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of the sentences of `text`, lazily. Only white space lies between them."""
    for offset, block_end in _blocks(text):
        block = _NUMBERED.sub("_", text[offset:block_end].translate(_SAME_LENGTH_COPY))
        for start, end in _punkt_spans(block):
            cuts = (
                found.start()
                for found in _MISSING_SPACE.finditer(block, start, end)
                if not _follows_abbreviation(block, found.start())
            )
            for first, last in pairwise(chain([start], cuts, [end])):
                if first < last:
                    yield offset + first, offset + last


def _punkt_spans(block: str) -> Iterator[tuple[int, int]]:
    """A stretch at a time, each finished at once: NLTK's time limit on a search counts pauses."""
    position, size = 0, _STRETCH_CHARACTERS
    while position < len(block):
        spans = list(_punkt().span_tokenize(block[position : position + size]))
        resume = len(block)
        if position + size < len(block):
            # The stretch may end inside a word, so its last boundary is unsure too.
            if len(spans) < 3:
                size *= 2
                continue
            resume = position + spans[-2][0]
            del spans[-2:]
        yield from ((position + start, position + end) for start, end in spans)
        position, size = resume, _STRETCH_CHARACTERS


def _follows_abbreviation(text: str, position: int) -> bool:
    words = text[max(position - 12, 0) : position - 1].split()
    return bool(words) and words[-1].lower() in _ABBREVIATIONS


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines that continue each other. A list marker is a block of its own."""
    start = 0
    before, before_end = "", 0
    full_line = _FULL_LINE_CHARACTERS
    for line in _LINE.finditer(text):
        if line[0].isspace():
            continue
        gap = text[before_end : line.start()]
        if before and (len(gap) == 1 or gap == "\r\n") and _continues(before, line[0], full_line):
            if line[0].lstrip()[0].islower():
                # This line was surely wrapped, which shows how narrow the page is.
                full_line = min(full_line, max(len(before) * 4 // 5, _SHORT_LINE_CHARACTERS))
        else:
            yield start, line.start()
            start = line.start()
            if marker := _LIST_MARKER.match(line[0]):
                yield start, start + marker.end()
                start += marker.end()
        before, before_end = line[0].strip(), line.end()
    yield start, len(text)


def _continues(before: str, line: str, full_line: int) -> bool:
    """Whether `line` goes on with a sentence of the line `before` it."""
    if _RULE.fullmatch(before) or _RULE.fullmatch(line) or _TITLE.match(before):
        return False
    if _LIST_MARKER.match(line) or _HEADING.match(line):
        return False
    found = _FIRST_WORD.match(line)
    first, last = found[1] if found else " ", before.rsplit(None, 1)[-1].lower()
    opens = first.istitle() and first.lower() in _OPENERS
    if last in _JOINERS or last.endswith((",", "-")):
        return True
    if last in ("no", "not") or last.endswith(("n't", "n’t")):
        return not opens
    if first[0].isdigit():
        return len(before) >= _SHORT_LINE_CHARACTERS
    if not first[0].isupper():
        return True
    abbreviated = last.endswith(".") and last[:-1] in _ABBREVIATIONS
    return not opens and (abbreviated or len(before) >= full_line)
