"""A table's header comes first, but depends on its last record. Records wait on disk meanwhile."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_Item = TypeVar("_Item")


@contextmanager
def spooled(items: Iterable[_Item]) -> Iterator[Iterator[_Item]]:
    """Runs through `items` on entry, and then gives them again. The file has no name to leave."""
    with tempfile.TemporaryFile() as file:
        count = 0
        for item in items:
            pickle.dump(item, file)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))
