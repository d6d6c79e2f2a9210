"""Where a table goes: a file that is whole or absent, compressed if its name says so."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TextIO, cast

from negation_parsing.common.files import atomic_output
from negation_parsing.inference.tables import kinds


@contextmanager
def binary_output(name: str) -> Iterator[IO[bytes]]:
    with atomic_output(name) as stream:
        if kinds.is_gzip_name(name):
            # Without a name and a time in it, the same answers give the same bytes.
            with gzip.GzipFile("", "wb", 6, stream.buffer, mtime=0) as compressed:
                yield cast(IO[bytes], compressed)
        else:
            yield stream.buffer


@contextmanager
def text_output(name: str) -> Iterator[TextIO]:
    if kinds.is_gzip_name(name):
        with binary_output(name) as binary, io.TextIOWrapper(binary, "utf-8", newline="") as stream:
            yield stream
    else:
        with atomic_output(name) as plain:
            yield plain


@contextmanager
def csv_output(name: str) -> Iterator[TextIO]:
    with text_output(name) as stream:
        # Without a byte order mark, Excel takes a file to be in the system's old encoding.
        if name != "-":
            stream.write("\ufeff")
        yield stream
