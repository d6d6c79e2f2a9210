"""Dependency trees for a command, which imports torch only if a parser must run."""

from collections.abc import Sequence
from pathlib import Path

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.syntax import trees


def with_trees(sentences: Sequence[Sentence], source: str | Path) -> list[Sentence]:
    """`source` is CoNLL-U or a UD parser's archive."""
    return trees.with_trees(sentences, source, _load_parser)


def _load_parser(archive: Path) -> trees.Parser:
    from negation_parsing.models.loading import load_parser  # Brings in torch.

    return load_parser(archive)
