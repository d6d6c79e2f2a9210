"""One sentence's own text, cut where the parts of an instance begin and end."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from negation_parsing.annotation import NOT_IN_WORD, Negation, Part, Sentence

Range = tuple[int, int]

# Outermost first, since an event usually lies inside the scope.
_NESTING = ("scope", "event", "cue")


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
        """That of most letters. A browser goes by the first, which may be in a foreign name."""
        if self.text.isascii():
            return "ltr"
        kinds = Counter(map(unicodedata.bidirectional, self.text))
        return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"

    def token_range(self, first: int, last: int) -> Range:
        return self.starts[first], self.starts[last] + len(self.tokens[last])

    def ranges(self, part: Part) -> list[Range]:
        """The unbroken stretches of `part`. A piece that its word lacks stands for the word."""
        ranges: list[Range] = []
        continues_at = None
        for piece in part:
            word_start, word_end = start, end = self.token_range(piece.token, piece.token)
            if piece.start != NOT_IN_WORD:
                start, end = word_start + piece.start, word_start + piece.end
            if piece.token == continues_at and start == word_start:
                start = ranges.pop()[0]
            ranges.append((start, end))
            continues_at = piece.token + 1 if end == word_end else None
        return ranges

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
        for text, roles in self._stretches(instance, window or (0, len(self.text))):
            while opened != roles[: len(opened)]:
                output.append(marks[opened.pop()][1])
            output += [*(marks[role][0] for role in roles[len(opened) :]), show(text)]
            opened = roles
        return "".join([*output, *(marks[role][1] for role in reversed(opened))])

    def _stretches(self, instance: Negation, window: Range) -> Iterator[tuple[str, list[str]]]:
        changes: dict[int, Counter[str]] = {edge: Counter() for edge in window}
        for role in _NESTING:
            for start, end in self.ranges(getattr(instance, role)):
                if window[0] <= start and end <= window[1]:
                    changes.setdefault(start, Counter())[role] += 1
                    changes.setdefault(end, Counter())[role] -= 1
        depth: Counter[str] = Counter()
        for start, end in pairwise(sorted(changes)):
            depth.update(changes[start])
            yield self.text[start:end], [role for role in _NESTING if depth[role]]
