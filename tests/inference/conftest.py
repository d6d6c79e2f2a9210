import sys

import pytest


@pytest.fixture
def count_calls():
    """How many functions a piece of work calls: a measure of its cost that no load can change."""

    def count(work):
        calls = 0

        def note(frame, event, argument):
            nonlocal calls
            calls += event in ("call", "c_call")

        sys.setprofile(note)
        try:
            work()
        finally:
            sys.setprofile(None)
        return calls

    return count
