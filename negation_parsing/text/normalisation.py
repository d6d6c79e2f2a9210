"""The spelling in which an encoder sees words. Offsets and answers keep the original."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from negation_parsing.text.tokens import BARE_CONTRACTION

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("“”„«»\x93\x94", '"'),
        **dict.fromkeys("’‘ʼ´`\x91\x92", "'"),
        **dict.fromkeys("\xad\u200b\ufeff\x00"),
        "—": "--",
    }
)
_WORDS = {"''": '"', "-LRB-": "(", "-RRB-": ")"}


def normalise(tokens: Sequence[str]) -> list[str]:
    """One word for each token: plain quotes, restored apostrophes, and no shouted sentences."""
    words = [_normalise_word(token) for token in tokens]
    for index, word in enumerate(words[1:], 1):
        # Elsewhere, nt is a nucleotide or a name.
        if word.lower() == "nt" and BARE_CONTRACTION.fullmatch(words[index - 1] + word):
            words[index] = "'".join(word)
    if sum(word.isupper() for word in words) > 1 and "".join(words).isupper():
        return [words[0].capitalize(), *(word.lower() for word in words[1:])]
    return words


@lru_cache(1 << 16)
def _normalise_word(token: str) -> str:
    word = unicodedata.normalize("NFKC", token.translate(_CHARACTERS))
    # A lone surrogate is valid in a Python string, but not in a tokenizer.
    word = word.encode("utf-8", "replace").decode("utf-8")
    return _WORDS.get(word, word)
