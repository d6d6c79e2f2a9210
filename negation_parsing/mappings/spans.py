"""Spans of adjacent tokens, for the mappings that mark only a scope's edges."""

from collections.abc import Iterable

Bounds = tuple[int, int]
"""A span's first and last token."""


def to_spans(tokens: set[int]) -> list[Bounds]:
    """The longest spans that `tokens` fill, in text order."""
    firsts = sorted(token for token in tokens if token - 1 not in tokens)
    lasts = sorted(token for token in tokens if token + 1 not in tokens)
    return list(zip(firsts, lasts, strict=True))


def from_spans(spans: Iterable[Bounds]) -> set[int]:
    """The tokens of `spans`. Where they overlap, a token is still visited only once."""
    tokens: set[int] = set()
    done = -1
    for first, last in sorted(spans):
        tokens.update(range(max(first, done + 1), last + 1))
        done = max(done, last)
    return tokens
