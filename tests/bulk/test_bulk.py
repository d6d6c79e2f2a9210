"""`bulk` on a real local Ray, and a worker's steps without one."""

import datetime
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import pyarrow
import pyarrow.parquet
import pytest
import requests

from negation_parsing import InputError, load
from negation_parsing.cli import main
from negation_parsing.corpora import read_corpus
from negation_parsing.inference.bulk import cluster
from negation_parsing.inference.bulk.cluster import LOCAL_ENVIRONMENT
from negation_parsing.inference.bulk.job import Job
from negation_parsing.inference.bulk.shards import shards_of

# Imported by the driver and by each worker. It logs the workers' steps, kills one halfway through
# a part, and holds up another part for as long as a file exists.
FAULTS = """
import os, pathlib, signal, time
from negation_parsing.inference.bulk import job

folder = pathlib.Path(__file__).parent
load, answer = job.load_model, job.answer

def log(line):
    with open(folder / "log", "a") as file:
        file.write(f"{os.getpid()} {line}\\n")

def faulty(each):
    assert os.environ["http_proxy"] == "http://"
    number = each.given.fields["id"]
    log(number)
    if number == 25 and not (folder / "killed").exists():
        (folder / "killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    while number == 75 and (folder / "hold").exists():
        time.sleep(0.1)
    return each

job.load_model = lambda *all, **options: log("load") or load(*all, **options)
job.answer = lambda *all, **options: map(faulty, answer(*all, **options))
"""


@pytest.fixture(scope="module")
def records(root):
    sample = read_corpus(root / "fixtures/sample#test")
    return [{"id": number, "text": item.text} for number, item in enumerate(sample)][:80]


def save(records, path):
    path.write_text("".join(json.dumps(item) + "\n" for item in records), "utf-8")
    return path


def parts_of(folder):
    return sorted(folder.glob("part-*"))


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.1)


def test_a_killed_worker_and_a_killed_driver_lose_and_repeat_nothing(
    export, records, cli, tmp_path
):
    source, out, log = save(records, tmp_path / "in.jsonl"), tmp_path / "out", tmp_path / "log"
    (tmp_path / "faults.py").write_text(FAULTS)
    (tmp_path / "hold").touch()
    log.touch()
    arguments = ["bulk", export, source, "-o", out, "--shard-size", "10", "--workers", "2"]
    arguments += ["--include-package", "faults"]
    folders = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
    command = [Path(sys.executable).with_name("negation-parsing"), *arguments]
    with subprocess.Popen(command, env=environment, start_new_session=True) as driver:
        try:
            wait_until(lambda: len(parts_of(out)) == 7 and " 75\n" in log.read_text(), driver)
            assert "another bulk job" in cli(*arguments, env=environment, fails=True).stderr
        finally:
            driver.kill()
    steps = [line.split() for line in log.read_text().splitlines()]
    with suppress(ProcessLookupError):
        os.kill(next(int(process) for process, step in steps if step == "75"), signal.SIGKILL)
    assert [step for _, step in steps].count("25") == 2
    loaders = [process for process, step in steps if step == "load"]
    assert sorted(loaders) == sorted({process for process, _ in steps}) and len(loaders) <= 3
    assert not (out / "_SUCCESS").exists()

    (tmp_path / "hold").unlink()
    log.write_text("")
    said = cli(*arguments, env=environment).stderr
    assert said == "negation-parsing: 7 of 8 parts are done already\n"
    assert log.read_text().split()[1::2] == ["load", *map(str, range(70, 80))]
    expected = cli("annotate", export, source).stdout
    assert "".join(part.read_text("utf-8") for part in parts_of(out)) == expected
    assert {item.name for item in {*out.iterdir()} - {*parts_of(out)}} == {"_job.json", "_SUCCESS"}


def test_a_local_ray_can_send_no_request_elsewhere(monkeypatch):
    for name, value in LOCAL_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("a host was looked up"))
    with pytest.raises(requests.exceptions.InvalidProxyURL):
        requests.get("http://metadata.invalid/")


def test_a_local_ray_gets_only_the_cores_that_are_usable(monkeypatch):
    ray = Mock()
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(cluster, "usable_cores", lambda: 3)
    with cluster._ray(None, None):
        assert ray.init.call_args.kwargs["num_cpus"] == 3


def run(export, source, to, column=None, errors=False, size=7):
    """What the driver and a worker do, in this process."""
    job = Job(export, source.with_name(f"out-{to}"), to, column, errors, True, "cpu", ())
    shards = shards_of(source, size)
    left, backend = job.begin(shards), job.load()
    for number in left:
        job.annotate(backend, number, shards[number])
    job.finish(shards)
    if to == "parquet":
        return pyarrow.parquet.read_table(job.output)
    return [json.loads(line) for part in parts_of(job.output) for line in part.open("rb")]


@pytest.mark.parametrize("source_format", ["jsonl", "parquet"])
def test_every_pair_of_formats_gives_the_single_process_answers(
    export, records, tmp_path, source_format
):
    source = save(records, tmp_path / "in")
    if source_format == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), source, row_group_size=30)
    expected = [item.to_json() for item in load(export)(records)]
    assert sum(bool(item["negations"]) for item in expected) > 20
    assert run(export, source, "jsonl") == expected
    assert run(export, source, "parquet").to_pylist() == expected


def test_a_tables_columns_keep_their_types(export, tmp_path):
    days = [datetime.date(2020, 2, 29), None]
    table = pyarrow.table({"day": days, "review": ["It is not here.", None]})
    pyarrow.parquet.write_table(table, source := tmp_path / "in.parquet")
    answers = run(export, source, "parquet", "review", errors=True, size=1)
    assert answers.select(["day", "review"]) == table
    good, bad = answers.to_pylist()
    assert good["negations"] and not good["error"] and "in.parquet, row 2" in bad["error"]
    assert run(export, source, "jsonl", "review", errors=True)[0]["day"] == "2020-02-29"


def test_lines_are_counted_through_shards_as_people_save_them(export, tmp_path, capsys):
    lines = ['{"text": "It is not."}', "", '{"text": "No."}', "oops", '{"txt": 1}'] * 3
    source = tmp_path / "in.jsonl"
    source.write_text("\ufeff" + "\r\n".join(lines), "utf-8", newline="")
    assert main(["annotate", str(export), str(source), "--on-error", "record"]) == 0
    expected = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert run(export, source, "jsonl", errors=True, size=2) == expected
    assert "in.jsonl:15:" in expected[-1]["error"]
    with pytest.raises(InputError, match="in.jsonl:4: invalid JSON"):
        run(export, source, "parquet", size=2)
    assert len(parts_of(tmp_path / "out-parquet")) == 1
    errors = run(export, source, "parquet", errors=True, size=2)["error"].to_pylist()
    assert errors == [item.get("error") for item in expected]


@pytest.mark.parametrize("values, size", [([1, "x"], 2), ([1, "x"], 1), ([1.5, True], 2)])
def test_a_key_that_parquet_cannot_hold_is_named(export, tmp_path, values, size):
    source = save([{"rank": item, "text": "a"} for item in values], tmp_path / "in.jsonl")
    with pytest.raises(InputError, match="rank.*use --to jsonl"):
        run(export, source, "parquet", size=size)


def test_parts_end_with_one_schema(export, tmp_path):
    first, second = {"n": 1, "by": None}, {"n": 2.5, "by": "Ann", "tags": ["x"]}
    source = save([item | {"text": "a"} for item in (first, second)], tmp_path / "in.jsonl")
    table = run(export, source, "parquet", size=1)
    assert table.select([*second]).to_pylist() == [first | {"tags": None}, second]


def test_a_mended_input_goes_on_and_a_changed_one_does_not(export, records, tmp_path):
    source = save([*records[:10], {"txt": "oops"}], tmp_path / "in.jsonl")
    with pytest.raises(InputError, match="in.jsonl:1: "):
        run(export, source, "jsonl", column="review")
    with pytest.raises(InputError, match="in.jsonl:11: "):
        run(export, source, "jsonl")
    assert [item["id"] for item in run(export, save(records[:11], source), "jsonl")] == [*range(11)]

    job = Job(export, tmp_path / "other", "jsonl", None, False, True, "cpu", ())
    shards = shards_of(source, 50)
    job.begin(shards)
    save(records[:5], source)
    with pytest.raises(InputError, match="has changed"):
        job.annotate(job.load(), 0, shards[0])
    with pytest.raises(InputError, match="part-00000000.jsonl: this part is missing"):
        job.finish(shards)


def test_a_folder_serves_one_job(export, archive, records, tmp_path, capsys):
    source = save(records, tmp_path / "in.jsonl")
    run(export, source, "jsonl", size=50)
    changed = save([*records[:-1], records[-1] | {"id": 97}], tmp_path / "changed.jsonl")
    same = ["-o", tmp_path / "out-jsonl", "--shard-size", 50]
    assert main(["bulk", *map(str, [export, source, *same])]) == 0
    for arguments, cause in [
        ([archive, source, *same], "differs in its model"),
        ([export, changed, *same], "differs in its input"),
        ([export, source, *same, "--gpus", 1], "runs on the CPU"),
        ([export, source, *same, "--no-gate"], "differs in its options"),
        ([export, source, "-o", tmp_path], "already exists"),
        ([export, archive, *same], "unpack it first"),
    ]:
        assert main(["bulk", *map(str, arguments)]) == 1
        assert cause in capsys.readouterr().err
