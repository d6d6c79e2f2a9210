"""What the lines of a text show: which go on with the line before, and which are list items."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from negation_parsing.text.language import Language
from negation_parsing.text.patterns import (
    CACHED_LANGUAGES,
    LETTER,
    LINE_BREAKS,
    SPACE_IN_LINE,
    any_of,
    letter_cases,
)

# A full line was probably broken to fit a page, and a short one was not.
_FULL_LINE_CHARACTERS = 55
_SHORT_LINE_CHARACTERS = 25
# Without a heading or markers, it takes this many short lines to make a list.
_BARE_LIST_LINES = 3
_BARE_ITEM_CHARACTERS = 32
_PHRASE_WORDS = 3

_BREAK = rf"(?:\r\n|\r(?!\n)|[{LINE_BREAKS[1:]}])"
_LINE = re.compile(rf"[^{LINE_BREAKS}]+")
_NEXT_LINE = re.compile(rf"{_BREAK}([^{LINE_BREAKS}]+)")
_BLANK_LINE = re.compile(rf"{_BREAK}{SPACE_IN_LINE}*(?={_BREAK})")
_UNSPACED_BULLET = re.compile(rf"\s*(?:-|\*(?!.*\*))(?={LETTER})")
_TITLE = re.compile(r"\s*#{1,6}\s")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*")
_FIRST_WORD = re.compile(r"\W*(\w+)")
_STOPPED = re.compile(r"[.?!][\"'”’)]*$")
_COLON_ENDINGS = (":", ":**", ":__")
# A colon at the end of its line, perhaps inside Markdown's bold.
HEADING_END = re.compile(rf":(?:\*\*|__)?{SPACE_IN_LINE}*(?=[{LINE_BREAKS}])")


class Item(NamedTuple):
    """The offsets of a list item's first line, of its words after any marker, and of their end."""

    line_start: int
    start: int
    end: int


class _Line(NamedTuple):
    start: int
    text: str

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def end(self) -> int:
        return self.start + len(self.text.rstrip())

    def as_item(self) -> Item:
        return Item(self.start, self.start + self.indent, self.end)


class _Patterns:
    """The patterns that depend on a language's letters or words."""

    def __init__(self, language: Language) -> None:
        capital, small = letter_cases(language.ascii_capitals)
        self.marker = re.compile(
            rf"""\s*(?:
              (?:[-*+•◦▪‣–—] | \#{{1,6}} | \(?(?:\d{{1,3}}|[a-z])\) | \d{{1,2}}\.) \s+
            | (?:[•◦▪‣] | \d{{1,2}}[.)]) (?={LETTER}{{2}})
            | -(?={capital}{small})(?!.*[\s,/][-+]{LETTER})  # among other signs, it is a minus
            )""",
            re.VERBOSE,
        )
        # Perhaps a bullet, and perhaps a sign, as in "-fever".
        self.sign = re.compile(rf"\s*[-+](?={LETTER}{{2}})(?!{any_of(language.signed_words)}\b)")
        self.heading = re.compile(rf"\s*{capital}[\w /]{{0,30}}:(?:\s|$)")
        self.answered = re.compile(rf"[?:]\s*{any_of(language.answers)}\s*$")


_patterns = lru_cache(CACHED_LANGUAGES)(_Patterns)


def blocks(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Runs of lines that continue each other. A list marker is a block of its own."""
    patterns = _patterns(language)
    start = 0
    before, before_end = "", 0
    full_line = _FULL_LINE_CHARACTERS
    # The items of the latest list, by where their first lines start.
    items: dict[int, Item] = {}
    list_end = -1
    for match in _LINE.finditer(text):
        line, line_start = match[0], match.start()
        if line.isspace():
            continue
        gap = text[before_end:line_start]
        is_adjacent = bool(before) and (len(gap) == 1 or gap == "\r\n")
        if line_start > list_end:
            listed = []
            if before.endswith(_COLON_ENDINGS):
                listed = items_after(text, before_end, len(before), language)
            elif not is_adjacent and len(line) <= _BARE_ITEM_CHARACTERS:
                listed = _bare_items(text, _Line(line_start, line), language)
            if start <= list_end:
                is_adjacent = False  # The block so far is the last item of a list.
            if listed:
                items = {item.line_start: item for item in listed}
                list_end = listed[-1].end
        item = items.get(line_start)
        if is_adjacent and not item and _continues(before, line, language, full_line):
            if line.lstrip()[0].islower():
                # This line was surely wrapped, which shows how narrow the page is.
                full_line = min(full_line, max(len(before) * 4 // 5, _SHORT_LINE_CHARACTERS))
        else:
            yield start, line_start
            marker = patterns.marker.match(line)
            start = item.start if item else line_start + (marker.end() if marker else 0)
            if start > line_start:
                yield line_start, start
        before, before_end = line.strip(), match.end()
    yield start, len(text)


def _continues(
    before: str, line: str, language: Language, full_line: int = _FULL_LINE_CHARACTERS
) -> bool:
    """Whether `line` goes on with a sentence of the line `before` it."""
    patterns = _patterns(language)
    if _RULE.fullmatch(before) or _RULE.fullmatch(line) or _TITLE.match(before):
        return False
    if patterns.marker.match(line) or patterns.heading.match(line) or patterns.sign.match(line):
        return False
    match = _FIRST_WORD.match(line)
    first, last = match[1] if match else " ", _last_word(before)
    opens = _is_opener(first, language)
    if _is_joiner(last, language):
        return True
    if patterns.answered.search(before) and (first[0].isupper() or patterns.answered.search(line)):
        return False
    if _is_open_negator(last, language):
        return not opens
    if first[0].isdigit():
        return len(before) >= _SHORT_LINE_CHARACTERS
    if not first[0].isupper():
        return True
    abbreviated = last.endswith(".") and last[:-1] in language.abbreviations
    return not opens and (abbreviated or len(before) >= full_line)


def _last_word(line: str) -> str:
    return line.rsplit(None, 1)[-1].lower()


def _is_joiner(word: str, language: Language) -> bool:
    return word in language.joiners or word.endswith((",", "-"))


def _is_open_negator(word: str, language: Language) -> bool:
    return word in language.open_negators or word.endswith(tuple(language.open_negator_endings))


def _is_unfinished(line: str, language: Language) -> bool:
    """Whether the last word of a line calls for more."""
    *earlier, last = line.rsplit(None, 2)
    if earlier and earlier[-1].lower() in language.lettered_nouns and len(last) == 1:
        return False
    return _is_joiner(last.lower(), language) or (
        _is_open_negator(last.lower(), language) and not _patterns(language).answered.search(line)
    )


def _lines_after(text: str, line_end: int) -> Iterator[_Line]:
    """The following lines, up to a blank line, a rule, a title or a line that ends in a colon."""
    while match := _NEXT_LINE.match(text, line_end):
        line = match[1].rstrip()
        if not line or line.endswith(_COLON_ENDINGS) or _RULE.fullmatch(line) or _TITLE.match(line):
            return
        yield _Line(match.start(1), line)
        line_end = match.end()


def items_after(text: str, line_end: int, heading_length: int, language: Language) -> list[Item]:
    """The list under the heading whose line ends at `line_end`. Empty if prose follows."""
    if blank := _BLANK_LINE.match(text, line_end):
        line_end = blank.end()
    if marked := _marked_items(_lines_after(text, line_end), language):
        return marked
    lines = _short_lines(_lines_after(text, line_end), language)
    if len(lines) == 1 and (
        heading_length >= _FULL_LINE_CHARACTERS or _STOPPED.search(lines[0].text)
    ):
        return []
    return [line.as_item() for line in lines]


def _marked_items(lines: Iterator[_Line], language: Language) -> list[Item]:
    """The bulleted or numbered items with which `lines` begin. An item may be wrapped."""
    patterns = _patterns(language)
    items: list[Item] = []
    list_indent = 0
    before = ""
    for line in lines:
        if marker := patterns.marker.match(line.text) or _UNSPACED_BULLET.match(line.text):
            if not items:
                list_indent = line.indent
            elif line.indent < list_indent - 1:  # Numbers may be aligned on the right.
                break
            items.append(Item(line.start, line.start + marker.end(), line.end))
        elif patterns.sign.match(line.text):
            return []  # Beside "+cough", the hyphen of "-fever" is no bullet.
        elif items and _wraps_item(before, line, list_indent, language):
            items[-1] = items[-1]._replace(end=line.end)
        else:
            break
        before = line.text.strip()
    return items


def _wraps_item(before: str, line: _Line, list_indent: int, language: Language) -> bool:
    is_likely = (
        line.indent > list_indent
        or len(before) >= _SHORT_LINE_CHARACTERS
        or _is_unfinished(before, language)
    )
    return is_likely and _continues(before, line.text, language)


def _short_lines(lines: Iterator[_Line], language: Language) -> list[_Line]:
    """The items without markers with which `lines` begin, up to where prose starts."""
    patterns = _patterns(language)
    items: list[_Line] = []
    for line in lines:
        words = line.text.strip()
        if patterns.heading.match(words) or (
            patterns.marker.match(words) and not patterns.sign.match(words)
        ):
            break
        is_prose = len(words) >= _FULL_LINE_CHARACTERS or _is_unfinished(words, language)
        if items and _STOPPED.search(words) and not _STOPPED.search(items[-1].text):
            # A lone full stop ends a sentence, unless it follows a list of brief phrases.
            is_prose = (
                is_prose
                or _word_count(line) > _PHRASE_WORDS
                or _is_opener(words.split()[0], language)
            )
            is_prose = is_prose or (words[0].islower() and _word_count(items[-1]) > _PHRASE_WORDS)
        if is_prose:
            # The sentence may have begun on earlier lines.
            while items and _may_be_wrapped(items[-1], line, language):
                line = items.pop()
            break
        items.append(line)
    return items


def _word_count(line: _Line) -> int:
    return len(line.text.split())


def _is_opener(word: str, language: Language) -> bool:
    return word.istitle() and word.lower() in language.openers


def _may_be_wrapped(line: _Line, following: _Line, language: Language) -> bool:
    is_long = _word_count(line) > _PHRASE_WORDS or len(line.text) >= _SHORT_LINE_CHARACTERS
    return is_long and _continues(
        line.text.strip(), following.text, language, _SHORT_LINE_CHARACTERS
    )


def _bare_items(text: str, first: _Line, language: Language) -> list[Item]:
    """The lines of a paragraph that has only brief phrases, with no heading, marker or stop."""
    items = []
    for line in chain([first], _lines_after(text, first.start + len(first.text))):
        words = line.text.strip()
        if len(words) > _BARE_ITEM_CHARACTERS or words.endswith(_COLON_ENDINGS):
            return []
        if (
            _patterns(language).marker.match(words)
            or _STOPPED.search(words)
            or _is_unfinished(words, language)
        ):
            return []
        items.append(line.as_item())
    return items if len(items) >= _BARE_LIST_LINES else []
