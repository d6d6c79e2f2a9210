"""The spelling in which an encoder sees words. Offsets and answers keep the original."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.patterns import CACHED_LANGUAGES, INVISIBLE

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


def normalise(tokens: Sequence[str], language: Language = ENGLISH) -> list[str]:
    """One word for each token: plain quotes, restored apostrophes, and no shouted sentences."""
    words = list(map(normalise_word, tokens))
    restored = _restored_endings(language.contraction_ending)
    if not restored.keys().isdisjoint(words):
        for index, (stem, ending) in enumerate(pairwise(words), 1):
            # Elsewhere, nt is a nucleotide or a name.
            if ending in restored and stem.lower() in language.contraction_stems:
                words[index] = restored[ending]
    if "".join(words).isupper() and sum(word.isupper() for word in words) > 1:
        return [words[0].capitalize(), *(word.lower() for word in words[1:])]
    return words


@lru_cache(CACHED_LANGUAGES)
def _restored_endings(ending: str) -> dict[str, str]:
    """From *nt* to *n't*, in every mix of cases."""
    mixes = map("".join, product(*({letter, letter.upper()} for letter in ending)))
    return {mix.replace("'", ""): mix for mix in mixes if mix}


@lru_cache(1 << 16)
def normalise_word(token: str) -> str:
    """The part of the normalisation that is the same in every language."""
    word = unicodedata.normalize("NFKC", token.translate(_CHARACTERS))
    # A lone surrogate is valid in a Python string, but not in a tokenizer.
    word = word.encode("utf-8", "replace").decode("utf-8")
    return _WORDS.get(word, word)
