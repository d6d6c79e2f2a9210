"""Constituency trees from the BLLIP reranking parser, an optional extra."""

import multiprocessing
import os
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

from negation_parsing.common.cores import usable_cores
from negation_parsing.corpora.syntax.cache import Tokens, cached_parses
from negation_parsing.errors import InputError
from negation_parsing.text.normalisation import normalise

MODEL = "bllip_wsj_no_aux"
# The parser's time grows faster than the sentence, and it gives up on most that are longer.
MAX_WORDS = 150

# About three times as fast as the defaults, and as good for the scope rules.
_OPTIONS = {"nbest": 10, "overparsing": 10}
_MAX_LETTERS = 100
_BYTES_PER_WORKER = 500_000_000
# A container's limit on memory, in each version of Linux's control groups.
_MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
_BRACKETS = dict(zip("()[]{}", "-LRB- -RRB- -LRB- -RRB- -LCB- -RCB-".split(), strict=True))


def parse(sentences: Sequence[Tokens], workers: int | None = None) -> list[str | None]:
    """Each sentence's brackets, with a leaf for each token, or None where the parser fails."""
    inputs = [_treebank_spelling(tokens) for tokens in sentences]
    parsable = (words for words in inputs if len(words) <= MAX_WORDS)
    parses = cached_parses(f"{MODEL} {_OPTIONS}", parsable, partial(_parse_all, workers=workers))
    return [parses.get(words) for words in inputs]


def provide_model() -> None:
    """Download the parser's model, unless a whole one is there."""
    import nltk

    try:
        _parser(_model_folder())
    except InputError:
        if not nltk.download(MODEL):
            raise InputError(f"NLTK could not download {MODEL}; run this again") from None


def _treebank_spelling(tokens: Tokens) -> Tokens:
    """Respell tokens in ASCII with the treebank's brackets and quotes, as the parser needs."""
    words = []
    opening = True
    for token, word in zip(tokens, normalise(tokens), strict=True):
        if token in ("``", "''"):
            word = token
        elif word == '"':
            word, opening = "``" if opening else "''", not opening
        letters = unicodedata.normalize("NFKD", word.replace("–", "--")[:_MAX_LETTERS])
        plain = "".join(sign for sign in letters if "!" <= sign <= "~" and sign not in "()<>")
        words.append(_BRACKETS.get(word, plain or "X"))
    return tuple(words)


def _parse_all(
    sentences: Sequence[Tokens], workers: int | None
) -> Iterator[tuple[Tokens, str | None]]:
    from tqdm import tqdm

    folder = _model_folder()
    count = min(workers or _default_workers(), len(sentences))
    pool = ProcessPoolExecutor(count, initializer=_end_with_parent)
    jobs = {}
    parsed = 0
    try:
        with suppress(BrokenProcessPool):
            for words in sentences:
                jobs[pool.submit(_parse_sentence, folder, words)] = words
        for job in tqdm(as_completed(jobs), "parsing", len(jobs), leave=False, disable=None):
            # Finished jobs come in any order, so good ones can follow those of a dead worker.
            if not isinstance(job.exception(), BrokenProcessPool):
                parsed += 1
                yield jobs[job], job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    if parsed < len(sentences):
        raise InputError(
            "the parser died; the parses so far are kept, so run this again, with fewer workers "
            "if memory is short (each takes 0.5 GB)",
            "BLLIP",
        )


def _default_workers() -> int:
    """A worker for each usable core, if memory holds them all and the parent too."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for file in filter(Path.is_file, _MEMORY_LIMITS):
        # Without a limit, the file says "max".
        if (limit := file.read_text("ascii").strip()).isdecimal():
            memory = min(memory, int(limit))
    return max(min(usable_cores(), memory // _BYTES_PER_WORKER - 1), 1)


def _model_folder() -> str:
    import nltk

    try:
        import_module("bllipparser")
        return str(nltk.data.find(f"models/{MODEL}").path)
    except ImportError as error:
        if error.name not in (None, "bllipparser"):
            # Its wrapper retries under another name, so the first error is the one that says why.
            cause = error.__context__ or error
            raise InputError(
                f"the parser is installed but fails to load ({cause})", "BLLIP"
            ) from None
        missing, command = "the BLLIP parser", "negation-parsing install-parser"
    except LookupError:
        missing, command = "the BLLIP parser's model", f"python -m nltk.downloader {MODEL}"
    raise InputError(
        f"this sentence needs a tree, and {missing} is not installed; run {command}, "
        "or give bracketed trees with --trees FILE"
    )


def _end_with_parent() -> None:
    """Make this worker exit when its parent is killed, and not wait for ever."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@cache
def _parser(folder: str) -> Any:
    from bllipparser import RerankingParser

    try:
        return RerankingParser.from_unified_model_dir(folder, parsing_options=_OPTIONS)
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"BLLIP's model in {folder} is damaged ({error})") from None


def _parse_sentence(folder: str, words: Tokens) -> str | None:
    parses = _parser(folder).parse(list(words))
    return str(parses[0].ptb_parse) if len(parses) else None
