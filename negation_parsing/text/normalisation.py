"""The spelling in which an encoder sees words. Offsets and answers keep the original."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from negation_parsing.text import english
from negation_parsing.text.patterns import INVISIBLE
from negation_parsing.text.tokens import BARE_CONTRACTIONS

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("“”„«»\x93\x94", '"'),
        **dict.fromkeys("’‘ʼ´`\x91\x92", "'"),
        **dict.fromkeys("\xad" + INVISIBLE),
        "—": "--",
        # NFKC would make the numero sign the word No.
        "№": "#",
    }
)
_WORDS = {"''": '"', "-LRB-": "(", "-RRB-": ")"}
# The ending in every mix of cases.
_BARE_ENDINGS = frozenset(
    map("".join, product(*(letter + letter.upper() for letter in english.BARE_ENDING)))
)


def normalise(tokens: Sequence[str]) -> list[str]:
    """One word for each token: plain quotes, restored apostrophes, and no shouted sentences."""
    words = list(map(_normalise_word, tokens))
    if not _BARE_ENDINGS.isdisjoint(words):
        for index, (stem, ending) in enumerate(pairwise(words), 1):
            # Elsewhere, nt is a nucleotide or a name.
            if ending in _BARE_ENDINGS and (stem + ending).lower() in BARE_CONTRACTIONS:
                words[index] = "'".join(ending)
    if "".join(words).isupper() and sum(word.isupper() for word in words) > 1:
        return [words[0].capitalize(), *(word.lower() for word in words[1:])]
    return words


@lru_cache(1 << 16)
def _normalise_word(token: str) -> str:
    word = unicodedata.normalize("NFKC", token.translate(_CHARACTERS))
    # A lone surrogate is valid in a Python string, but not in a tokenizer.
    word = word.encode("utf-8", "replace").decode("utf-8")
    return _WORDS.get(word, word)
