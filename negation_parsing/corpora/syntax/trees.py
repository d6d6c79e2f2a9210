"""Giving sentences their dependency trees, from a CoNLL-U file or from our parser."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from negation_parsing.annotation import Sentence, Syntax
from negation_parsing.common.file_kinds import GZIP_START
from negation_parsing.common.files import digest_of, expand_folders
from negation_parsing.corpora.syntax.cache import Tokens, cached_parses
from negation_parsing.corpora.syntax.conllu import is_treebank, read_treebank
from negation_parsing.errors import InputError
from negation_parsing.text.batching import group_by_length
from negation_parsing.text.normalisation import normalise

# Finding the best tree takes time that grows with the cube of the length.
MAX_PARSED_TOKENS = 500

# Sentences are stored after each batch of this many.
_BATCH_SIZE = 256


class Parser(Protocol):
    def parse(self, sentences: Sequence[Sentence]) -> list[Syntax]: ...


def check_parsable(sentence: Sentence) -> None:
    if not 0 < len(sentence.tokens) <= MAX_PARSED_TOKENS:
        raise InputError(
            f"the dependency parser takes 1 to {MAX_PARSED_TOKENS} tokens, and this sentence has "
            f"{len(sentence.tokens):,}",
            sentence.location,
        )


def with_trees(
    sentences: Sequence[Sentence], source: str | Path, load_parser: Callable[[Path], Parser]
) -> list[Sentence]:
    """The sentences, with a `syntax` on those that have a cue and that `source` has a tree for.

    `source` is CoNLL-U, whose sentences are found by their words, or a UD parser's archive.
    `load_parser` opens that, and is called only if some sentence is not in the cache.
    """
    wanted = [sentence for sentence in sentences if sentence.all_instances]
    path = Path(expand_folders(source))
    if weights := _weights_of_parser(path):
        trees = _parse(wanted, weights, lambda: load_parser(path))
    else:
        known = {_key(sentence.tokens): sentence.syntax for sentence in read_treebank(source)}
        trees = {
            sentence.tokens: tree
            for sentence in wanted
            if (tree := known.get(_key(sentence.tokens)))
        }
    return [
        replace(sentence, syntax=trees.get(sentence.tokens, sentence.syntax))
        for sentence in sentences
    ]


def _key(tokens: Tokens) -> Tokens:
    """Parsers respell quotes and brackets."""
    return tuple(word.lower() for word in normalise(tokens))


def _weights_of_parser(path: Path) -> Path | None:
    """The file that identifies a parser, if `path` is an archive or a training run's folder."""
    if not path.exists() or is_treebank(path):
        return None
    if path.is_dir():
        candidates = (path / name for name in ("weights.th", "best.th"))
        return next(filter(Path.exists, candidates), None)
    with path.open("rb") as file:
        return path if file.read(len(GZIP_START)) == GZIP_START else None


def _parse(
    sentences: Sequence[Sentence], weights: Path, load_parser: Callable[[], Parser]
) -> dict[Tokens, Syntax]:
    for sentence in sentences:
        check_parsable(sentence)

    def parse(missing: Sequence[Tokens]) -> Iterator[tuple[Tokens, object]]:
        parser = load_parser()
        for group in group_by_length(list(map(len, missing)), max_size=_BATCH_SIZE):
            batch = [missing[index] for index in group]
            for tokens, tree in zip(batch, parser.parse(list(map(Sentence, batch))), strict=True):
                yield tokens, (tree.heads, tree.relations)

    parses = cached_parses(
        f"ud {digest_of(weights)}", (sentence.tokens for sentence in sentences), parse
    )
    return {tokens: Syntax(*map(tuple, tree)) for tokens, tree in parses.items()}
