"""Sets of tokens as the bits of an integer, which keeps decoding a dense graph quick."""

from collections.abc import Iterable


def to_bits(tokens: Iterable[int]) -> int:
    """The bits of distinct `tokens`."""
    return sum(1 << token for token in tokens)


def from_bits(bits: int) -> set[int]:
    return {token for token, bit in enumerate(f"{bits:b}"[::-1]) if bit == "1"}
