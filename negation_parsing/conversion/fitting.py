"""Between a corpus's tokens and a parser's words. SFU has tokens like *it's* and *(unless*."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from negation_parsing.annotation import Sentence
from negation_parsing.conversion.constituents import TRACE
from negation_parsing.conversion.splitting import is_negator
from negation_parsing.text.tokens import token_spans

if TYPE_CHECKING:
    from nltk import Tree


def parser_words(sentence: Sentence) -> list[list[str]]:
    """Each token as the treebank would split it."""
    last = len(sentence.tokens) - 1
    return [_split(token, index == last) for index, token in enumerate(sentence.tokens)]


def _split(token: str, is_last: bool) -> list[str]:
    # The tokenizer would take the stop of *etc.* for the end of the sentence.
    if token.isalnum() or not any(map(str.isalnum, token)) or (token[-1] == "." and not is_last):
        return [token]
    return [token[start:end] for start, end in token_spans(token)] or [token]


def with_words_joined(tree: "Tree", sizes: Sequence[int]) -> "Tree":
    """A copy with one leaf for each run of so many: its negator, or else its first word."""
    tree = tree.copy(deep=True)
    tagged = (
        node
        for node in tree.subtrees()
        if len(node) == 1 and isinstance(node[0], str) and node.label().upper() != TRACE
    )
    for size in sizes:
        run = list(islice(tagged, size))
        kept = max(run, key=lambda node: (is_negator(node[0]), node.label()[0].isalpha()))
        for node in run:
            if node is not kept:
                node.set_label(TRACE)
    return tree
