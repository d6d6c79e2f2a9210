"""Signals that stop a command become exceptions, so that its unfinished output is removed."""

import os
import signal
import threading
from collections.abc import Iterator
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
def unwinding() -> Iterator[list[int]]:
    """Within the block, a stopping signal raises `KeyboardInterrupt` and joins the list."""
    handler = _Handler()
    replaced = {}
    if threading.current_thread() is threading.main_thread():
        for number in _STOPPING:
            # What `nohup` or a calling program has set stays.
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                replaced[number] = signal.signal(number, handler)
    try:
        yield handler.received
    finally:
        for number, earlier in replaced.items():
            signal.signal(number, earlier)


def _reset_in_worker() -> None:
    """A pool ends its workers by signal, and would wait for ever on one that caught it."""
    for number in _STOPPING:
        if isinstance(signal.getsignal(number), _Handler):
            signal.signal(number, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_in_worker)
