"""Finding each sentence's constituency tree."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from negation_parsing.annotation import Sentence
from negation_parsing.conversion import bllip
from negation_parsing.conversion.brackets import FileTree, column_tree, has_column_tree, read_trees
from negation_parsing.conversion.fitting import parser_words, with_words_joined
from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from nltk import Tree

# What parsers and editors respell, with the spelling under which words are compared.
_RESPELLINGS = {
    **dict(zip("-lrb- -rrb- -lsb- -rsb- -lcb- -rcb-".split(), "()[]{}", strict=True)),
    "\\/": "/",
    "\\*": "*",
    **dict.fromkeys("—–", "--"),
    **dict.fromkeys("`‘’", "'"),
    **dict.fromkeys(("''", "“", "”"), '"'),
}


def find_trees(
    sentences: Sequence[Sentence], path: str | Path | None = None, workers: int | None = None
) -> "list[Tree | None]":
    """Find the trees as `trees_for` does, or with BLLIP if there is no file or parse column."""
    if path is not None or any(map(has_column_tree, sentences)):
        return trees_for(sentences, path)
    words = {
        index: parser_words(sentence)
        for index, sentence in enumerate(sentences)
        if sentence.negations
    }
    if not words:
        return [None] * len(sentences)
    from nltk import Tree

    try:
        parses = bllip.parse([tuple(chain(*pieces)) for pieces in words.values()], workers)
    except InputError as error:
        raise error.at(sentences[min(words)].location) from None
    # Without the spaces, NLTK would read a backslash before a bracket as an escape.
    trees = {
        index: with_words_joined(Tree.fromstring(text.replace(")", " ) ")), list(map(len, pieces)))
        for (index, pieces), text in zip(words.items(), parses, strict=True)
        if text
    }
    return [trees.get(index) for index in range(len(sentences))]


def trees_for(sentences: Sequence[Sentence], path: str | Path | None = None) -> "list[Tree | None]":
    """A tree for each sentence that has a negation and a tree, and None for the others.

    Trees come from the bracketed file at `path`, matched by their words, or without one from the
    sentences' parse column.
    """
    if path is None:
        return [column_tree(sentence) if sentence.negations else None for sentence in sentences]
    by_text = defaultdict(list)
    for candidate in read_trees(Path(path)):
        by_text["".join(_plain(candidate.words))].append(candidate)
    repeats = defaultdict(list)
    for index, sentence in enumerate(sentences):
        repeats[sentence.tokens].append(index)
    trees: list[Tree | None] = [None] * len(sentences)
    for tokens, indices in repeats.items():
        needed = [index for index in indices if sentences[index].negations]
        if needed and (candidates := by_text.get("".join(_plain(tokens)))):
            sentence = sentences[needed[0]]
            matches = _one_each(_with_words_of(sentence, candidates), len(indices), sentence)
            for index, candidate in zip(indices, matches, strict=True):
                trees[index] = candidate.tree if sentences[index].negations else None
    return trees


def _plain(words: Sequence[str]) -> list[str]:
    text = unicodedata.normalize("NFKC", "\n".join(words)).casefold()
    for spelling, plain in _RESPELLINGS.items():
        text = text.replace(spelling, plain)
    return text.split("\n")


def _with_words_of(sentence: Sentence, candidates: Sequence[FileTree]) -> list[FileTree]:
    """Of the trees with the sentence's text, those with its tokens, spelled alike if possible."""
    if exact := [candidate for candidate in candidates if candidate.words == sentence.tokens]:
        return exact
    words = _plain(sentence.tokens)
    if alike := [candidate for candidate in candidates if _plain(candidate.words) == words]:
        return alike
    if finer := [joined for candidate in candidates if (joined := _joined(candidate, sentence))]:
        return finer
    pairs = zip_longest(_plain(candidates[0].words), words)
    token = next(token for token, (theirs, ours) in enumerate(pairs) if theirs != ours)
    raise InputError(
        f"this tree differs from its sentence ({sentence.location}) at token {token}; "
        "give the parser the sentence's own tokens, with contractions split",
        candidates[0].location,
    )


def _joined(candidate: FileTree, sentence: Sentence) -> FileTree | None:
    """The tree on the sentence's tokens, if it differs only by splitting some of them."""
    ends = accumulate(map(len, _plain(candidate.words)))
    words_up_to = {end: count for count, end in enumerate(ends, 1)}
    totals = [words_up_to.get(end, 0) for end in accumulate(map(len, _plain(sentence.tokens)))]
    sizes = [total - earlier for earlier, total in zip([0, *totals], totals, strict=False)]
    if min(sizes) < 1:
        return None
    return candidate._replace(tree=with_words_joined(candidate.tree, sizes))


def _one_each(matches: list[FileTree], count: int, sentence: Sentence) -> list[FileTree]:
    """Trees for a sentence that occurs `count` times."""
    if len(matches) == count:
        return matches
    for other in matches[1:]:
        if other.text != matches[0].text:
            raise InputError(
                f"this tree and the one at {matches[0].location} differ, and both fit the "
                f"sentence at {sentence.location}; keep one",
                other.location,
            )
    return matches[:1] * count
