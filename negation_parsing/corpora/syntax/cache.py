"""Parses kept on disk, so that a sentence is parsed once and a broken job goes on."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from negation_parsing.errors import InputError

CACHE_VARIABLE = "NEGATION_CACHE"

Tokens = tuple[str, ...]


def cached_parses(
    parser_id: str,
    sentences: Iterable[Tokens],
    parse: Callable[[Sequence[Tokens]], Iterator[tuple[Tokens, Any]]],
) -> dict[Tokens, Any]:
    """Each sentence's parse, as JSON values. `parse` is called only if some are not yet known.

    It yields (tokens, parse) pairs in any order, and each is stored as it comes.
    """
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "negation_parsing"
    path = Path(os.environ.get(CACHE_VARIABLE) or home) / "parses-v1.sqlite"
    keys = {
        tokens: hashlib.sha256(json.dumps([parser_id, tokens]).encode()).digest()
        for tokens in sentences
    }
    parses_by_tokens = {}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as store:
            store.execute("PRAGMA synchronous = OFF")
            store.execute("CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, parse TEXT)")
            for tokens, key in keys.items():
                for (text,) in store.execute("SELECT parse FROM parses WHERE key = ?", [key]):
                    parses_by_tokens[tokens] = json.loads(text)
            if missing := [tokens for tokens in keys if tokens not in parses_by_tokens]:
                for tokens, result in parse(missing):
                    text = json.dumps(result)
                    store.execute("REPLACE INTO parses VALUES (?, ?)", [keys[tokens], text])
                    parses_by_tokens[tokens] = json.loads(text)
    except sqlite3.Error as error:
        raise InputError(
            f"the cache of parses cannot be used ({error}); delete it, or set {CACHE_VARIABLE} to "
            "another folder",
            str(path),
        ) from None
    return parses_by_tokens
