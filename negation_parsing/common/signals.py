"""Handling the signals that stop a command, so that it can clean up before it ends."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has no SIGHUP.
_STOPPING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class _Handler:
    def __init__(self) -> None:
        self.received: list[int] = []

    def __call__(self, number: int, frame: FrameType | None) -> None:
        is_repeat = bool(self.received)
        self.received.append(number)
        # `timeout` signals twice, which must not cut the clean-up short. A second Ctrl-C may.
        if number == signal.SIGINT or not is_repeat:
            raise KeyboardInterrupt


@contextmanager
def handled_by(
    handler: Callable[[int, FrameType | None], None], numbers: Iterable[int]
) -> Iterator[None]:
    """Handle these signals within the block, except those that are ignored, as under `nohup`."""
    earlier = {}
    if threading.current_thread() is threading.main_thread():
        for number in numbers:
            if signal.getsignal(number) is not signal.SIG_IGN:
                earlier[number] = signal.signal(number, handler)
    try:
        yield
    finally:
        for number, replaced in earlier.items():
            signal.signal(number, replaced)


@contextmanager
def unwinding() -> Iterator[list[int]]:
    """Within the block, a stopping signal raises `KeyboardInterrupt` and joins the list."""
    handler = _Handler()
    # A handler that the calling program has set stays.
    defaults = signal.SIG_DFL, signal.default_int_handler
    with handled_by(handler, (each for each in _STOPPING if signal.getsignal(each) in defaults)):
        yield handler.received


def _reset_in_worker() -> None:
    """A pool ends its workers by signal, and would wait for ever on one that caught it."""
    for number in _STOPPING:
        if isinstance(signal.getsignal(number), _Handler):
            signal.signal(number, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_in_worker)
