import os
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool

import pytest

from negation_parsing import InputError
from negation_parsing.conversion import bllip


@pytest.fixture
def pools(monkeypatch, tmp_path):
    """The size of each mock pool that was started. Its worker dies at the word "die"."""
    sizes = []

    class Pool:
        def __init__(self, workers, initializer):
            sizes.append(workers)

        def submit(self, function, folder, words):
            if "late" in words:
                raise BrokenProcessPool
            job = Future()
            if "die" in words:
                job.set_exception(BrokenProcessPool())
            else:
                job.set_result(f"({words[0]})")
            return job

        def shutdown(self, cancel_futures):
            pass

    monkeypatch.setenv("NEGATION_CACHE", str(tmp_path))
    monkeypatch.setattr(bllip, "ProcessPoolExecutor", Pool)
    monkeypatch.setattr(bllip, "_model_folder", str)
    return sizes


def test_a_parse_that_finished_before_a_death_is_kept_whatever_the_order(pools, monkeypatch):
    monkeypatch.setattr(bllip, "as_completed", reversed)
    with pytest.raises(InputError, match="the parser died"):
        bllip.parse([("row",), ("die",), ("late",)])
    assert bllip.parse([("row",)]) == ["(row)"] and len(pools) == 1


@pytest.mark.parametrize("limit, workers", [("max", 4), ("1600000000", 2), ("100000000", 1)])
def test_workers_fit_the_cores_and_the_memory(pools, monkeypatch, tmp_path, limit, workers):
    (tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(bllip, "_MEMORY_LIMITS", [tmp_path / "memory.max", tmp_path / "absent"])
    monkeypatch.setattr(bllip, "usable_cores", lambda: 4)
    monkeypatch.setattr(os, "sysconf", lambda name: 1 << 20)
    bllip.parse([(letter,) for letter in "abcdefgh"])
    assert pools == [workers]
