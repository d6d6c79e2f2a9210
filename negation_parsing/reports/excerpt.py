"""One sentence's own text, cut where the parts of an instance begin and end."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from negation_parsing.annotation import TARGET, Negation, Part, Sentence
from negation_parsing.documents.spans import ranges_of

Range = tuple[int, int]

# Outermost first, since a target usually lies inside the scope, and an event inside both.
_NESTING = ("scope", TARGET, "event", "cue")
_LETTER = re.compile(r"[^\W\d_]")


class Excerpt:
    """A sentence in its original spacing, without the rest of its document."""

    def __init__(self, sentence: Sentence) -> None:
        self.tokens = sentence.tokens
        offsets = sentence.offsets
        self.starts = [offset - offsets[0] for offset in offsets]
        self.text = (
            sentence.text[offsets[0] : offsets[-1] + len(self.tokens[-1])] if offsets else ""
        )

    @cached_property
    def direction(self) -> str:
        """That of the first two words in a row that agree, leaving out capitalised names.

        The first letter, which a browser goes by, and most letters can both be a foreign name's.
        """
        if self.text.isascii():
            return "ltr"
        initials = [match[0] for token in self.tokens if (match := _LETTER.search(token))]
        initials[1:] = [letter for letter in initials[1:] if not letter.isupper()]
        directions = [
            "rtl" if unicodedata.bidirectional(letter) in ("R", "AL") else "ltr"
            for letter in initials
        ]
        agreed = (first for first, second in pairwise(directions) if first == second)
        return next(agreed, "rtl" if "rtl" in directions else "ltr")

    def token_range(self, first: int, last: int) -> Range:
        return self.starts[first], self.starts[last] + len(self.tokens[last])

    def ranges(self, part: Part) -> list[Range]:
        """The unbroken spans of `part`. A piece that its word lacks stands for the word."""
        return ranges_of(part, self.tokens, self.starts)

    def marked(
        self,
        instance: Negation,
        marks: Mapping[str, tuple[str, str]],
        show: Callable[[str], str],
        window: Range | None = None,
    ) -> str:
        """The text, passed through `show`, with each role between its two `marks`, well nested."""
        output = []
        opened: list[str] = []
        nesting = [role for role in _NESTING if role in marks]
        for text, roles in self._segments(instance, nesting, window or (0, len(self.text))):
            while opened != roles[: len(opened)]:
                output.append(marks[opened.pop()][1])
            output += [*(marks[role][0] for role in roles[len(opened) :]), show(text)]
            opened = roles
        return "".join([*output, *(marks[role][1] for role in reversed(opened))])

    def _segments(
        self, instance: Negation, nesting: list[str], window: Range
    ) -> Iterator[tuple[str, list[str]]]:
        changes: dict[int, Counter[str]] = {edge: Counter() for edge in window}
        for role in nesting:
            for start, end in self.ranges(getattr(instance, role) or ()):
                if window[0] <= start and end <= window[1]:
                    changes.setdefault(start, Counter())[role] += 1
                    changes.setdefault(end, Counter())[role] -= 1
        depth: Counter[str] = Counter()
        for start, end in pairwise(sorted(changes)):
            depth.update(changes[start])
            yield self.text[start:end], [role for role in nesting if depth[role]]
