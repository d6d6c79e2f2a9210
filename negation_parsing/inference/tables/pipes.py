"""Looking at the first bytes of a pipe, which may deliver them a few at a time."""

import io
from typing import Any


def with_head_buffered(pipe: Any, size: int) -> io.BufferedReader:
    """`pipe`, such that `peek` shows `size` bytes, or its first line, or all that it will give.

    A line is enough, since its writer may wait for an answer before it sends another.
    """
    return io.BufferedReader(_Rejoined(pipe.readline(size), pipe))


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._head.readinto(buffer):
            return count
        data = self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)
