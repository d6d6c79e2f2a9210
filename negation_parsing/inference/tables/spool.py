"""A table's header comes first, but depends on its last record. Records wait on disk meanwhile."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from negation_parsing.common.files import naming_output

_Item = TypeVar("_Item")


@contextmanager
def spooled(items: Iterable[_Item]) -> Iterator[Iterator[_Item]]:
    """Runs through `items` on record, and then gives them again. The file has no name to leave."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        count = 0
        with naming_output(f"the temporary folder {tempfile.gettempdir()}"):
            for item in items:
                pickle.dump(item, file)
                count += 1
            file.seek(0)
        yield (pickle.load(file) for _ in range(count))
    finally:
        # Closing would try a failed write again, and hide its error.
        with suppress(OSError):
            file.close()
