"""Reading Penn Treebank brackets, from a file of trees or from the *SEM parse column."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.conversion.constituents import MAX_DEPTH, TOO_DEEP, leaves_of
from negation_parsing.corpora.formats.starsem import tags_of
from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from nltk import Tree

_ITEM = re.compile(r"[()]|[^\s()]+")
# Some tools leave a bracket that is a word unescaped, under its usual tag.
_BARE_BRACKET = re.compile(r"\((-LRB-)\s+\(\)|\((-RRB-)\s+\)\)", re.IGNORECASE)
_PARSE_CELL = re.compile(r"((?:\([^()*]*)*)\*(\)*)")
_EMPTY = "_"


class FileTree(NamedTuple):
    """A tree of a file, with its words less traces. `text` is its brackets, evenly spaced."""

    tree: "Tree"
    text: str
    words: tuple[str, ...]
    location: str


def read_trees(path: Path) -> list[FileTree]:
    """A file's trees, however they are laid out. A failed parse, ``(())``, is left out."""
    texts = list(_tree_texts(read_text(path), str(path)))
    from nltk import Tree  # Slow to import, so a malformed file is refused first.

    trees = []
    for text, location in texts:
        tree = Tree.fromstring(text)
        try:
            words = tuple(leaf.word for leaf in leaves_of(tree))
        except InputError as error:
            raise error.at(location) from None
        if words:
            trees.append(FileTree(tree, text, words, location))
    if not trees:
        raise InputError("there are no trees", str(path))
    return trees


def _tree_texts(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Each balanced tree and its place. NLTK reads one tree at a time, and knows no lines."""
    items: list[str] = []
    depth, start = 0, ""
    for number, line in enumerate(split_lines(text), 1):
        # Joining files leaves their byte order marks at the starts of lines.
        line = line.lstrip("\ufeff")
        if not depth and line.lstrip().startswith("#"):
            continue
        for item in _ITEM.findall(_BARE_BRACKET.sub(r"(\1\2 \1\2)", line)):
            if not depth:
                start = f"{name}:{number}"
                if item == ")":
                    raise InputError("this line has a ) that closes nothing", start)
                if item != "(":
                    raise InputError("expected ( to open a tree", start)
            items.append(item)
            depth += (item == "(") - (item == ")")
            if depth > MAX_DEPTH:
                raise InputError(f"{TOO_DEEP}, or lacks a )", start)
            if not depth:
                yield " ".join(items), start
                items = []
    if depth:
        raise InputError("the tree that starts here lacks a )", start)


def has_column_tree(sentence: Sentence) -> bool:
    return any(cell not in (_EMPTY, "*") for cell in sentence.parses)


def column_tree(sentence: Sentence) -> "Tree | None":
    """The tree in the sentence's parse and tag columns, if they hold one."""
    if not has_column_tree(sentence):
        return None
    from nltk import Tree

    # Words go in as they are: as text, a bracket among them would need escaping.
    stack = [Tree("", [])]
    rows = zip(sentence.tokens, tags_of(sentence), sentence.parses, strict=True)
    for token, (word, tag, cell) in enumerate(rows):
        if tag == _EMPTY != word:
            raise InputError(
                f"this sentence has a tree but no tag for token {token}", sentence.location
            )
        match = _PARSE_CELL.fullmatch(cell)
        if not match:
            raise _column_error(sentence, f"has no cell like (NP*) for token {token}")
        if len(stack) + cell.count("(") >= MAX_DEPTH:
            raise InputError(TOO_DEEP, sentence.location)
        for label in match[1].split("(")[1:]:
            stack[-1].append(Tree(label, []))
            stack.append(stack[-1][-1])
        stack[-1].append(Tree(tag, [word]))
        if len(match[2]) >= len(stack):
            raise _column_error(sentence, f"has a ) at token {token} that closes nothing")
        del stack[len(stack) - len(match[2]) :]
    if len(stack) > 1:
        raise _column_error(sentence, "lacks a )")
    return stack[0]


def _column_error(sentence: Sentence, fault: str) -> InputError:
    return InputError(f"the parse column of this sentence {fault}", sentence.location)
