"""The word pieces of one language, out of the many that a multilingual encoder has."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from tokenizers import Tokenizer

from negation_parsing.decoding.bilstm.words import features_of
from negation_parsing.models.export.spare_pieces import likeliest_pieces
from negation_parsing.models.export.vocabulary import Vocabulary

# A piece of Latin, Greek, Cyrillic or punctuation lies below this.
_COMMON_SCRIPTS_END = "\u2100"
_RARE_SCRIPTS = "\u0530", "\u2000"


def kept_pieces(tokenizer: Tokenizer, words: Iterable[str], count: int) -> list[int]:
    """About `count` ids: of single letters, of the pieces of `words`, and of others like them."""
    vocabulary = Vocabulary.of(tokenizer)
    spelled = [features_of(word, tokenizer)[0] for word in words]
    uses = Counter(chain.from_iterable(spelled))
    special = tokenizer.get_added_tokens_decoder().keys()
    essential = [
        piece_id
        for piece_id in sorted(vocabulary.essential())
        if piece_id in special or _is_in_common_script(vocabulary.pieces[piece_id])
    ]
    ranked = chain(essential, dict(uses.most_common()), likeliest_pieces(vocabulary, spelled))
    return sorted(vocabulary.with_parts(list(dict.fromkeys(ranked))[:count]))


def _is_in_common_script(piece: str) -> bool:
    last = max(piece.strip("▁"), default="")
    return last < _COMMON_SCRIPTS_END and not _RARE_SCRIPTS[0] <= last < _RARE_SCRIPTS[1]
