"""Living in another program, and on the machine that it has."""

import asyncio

import pytest
import torch
from allennlp.data import DatasetReader
from allennlp.predictors import Predictor

from negation_parsing import InputError, Sentence, plugin  # noqa: F401
from negation_parsing.common.cores import thread_count, usable_cores
from negation_parsing.models.loading import load_archive
from negation_parsing.modules import threads


def test_bad_input_does_not_stop_an_event_loop(archive, tmp_path):
    reader = DatasetReader.by_name("negation_corpus")()
    predictor = Predictor.by_name("negation")(load_archive(archive, "cpu"), reader)

    async def call(function, argument):
        return function(argument)

    async def serve():
        return await asyncio.gather(
            call(predictor.predict_json, {"txt": "No."}),
            call(list, reader.read(tmp_path / "missing.txt")),
            call(predictor.predict_json, {"text": "It is not here."}),
            return_exceptions=True,
        )

    *errors, answer = asyncio.run(serve())
    assert list(map(type, errors)) == [InputError, InputError] and answer["negations"]


def test_a_gpu_without_kernels_is_passed_over(archive, monkeypatch, caplog):
    ones = torch.ones

    def ones_without_kernels(*sizes, device=None):
        if device == "cuda":
            raise RuntimeError("CUDA error: no kernel image is available\nMore advice.")
        return ones(*sizes, device=device)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones_without_kernels)
    model = load_archive(archive, "auto")
    assert not model.mixed_precision and "no kernel image" in caplog.text
    assert model.annotate([Sentence(("It", "is", "not", "here"))])[0].negations
    with pytest.raises(InputError, match="'cuda' cannot be used .*no kernel image"):
        load_archive(archive, "cuda")


@pytest.mark.parametrize(
    "variables, expected",
    [({}, [4]), ({"ALLENNLP_PROCS_PER_NODE": "2"}, [2]), ({"OMP_NUM_THREADS": "64"}, [])],
)
def test_torchs_threads_keep_to_the_quota(archive, monkeypatch, variables, expected):
    asked = []
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(threads, "usable_cores", lambda: 4)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    load_archive(archive, "cpu")
    assert asked == expected


@pytest.mark.parametrize(
    "files, cores",
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path) == cores


def test_a_number_of_threads_can_be_asked_for(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "37")
    assert thread_count() == 37
    monkeypatch.delenv("OMP_NUM_THREADS")
    assert thread_count() == usable_cores()
