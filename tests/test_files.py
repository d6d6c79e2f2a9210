"""Outputs never destroy what is read, and a failure to write names the output."""

import errno
import os
import re
import subprocess
import sys

import pytest

from negation_parsing.common.files import (
    atomic_file,
    atomic_folder,
    atomic_output,
    refuse_overwrite,
)
from negation_parsing.errors import InputError


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEGATION_DATA", str(tmp_path))
    (tmp_path / "c" / "inner").mkdir(parents=True)
    (tmp_path / "c" / "inner" / "dev.txt").write_text("words")
    (tmp_path / "other.txt").write_text("words")
    os.symlink("c/inner/dev.txt", "soft")
    os.link("c/inner/dev.txt", "hard")
    os.mkdir("linked")
    os.symlink("../c", "linked/c")
    os.symlink("..", "c/inner/loop")


@pytest.mark.parametrize("output", ["c/inner/dev.txt", "c/../c/inner/dev.txt", "soft", "hard"])
@pytest.mark.parametrize("name", ["c", "c#dev", "$NEGATION_DATA/c#dev", "soft", "hard", "linked"])
def test_a_file_that_is_read_is_refused_under_any_name(corpus, output, name):
    with pytest.raises(InputError, match="would overwrite"):
        refuse_overwrite(output, [None, "missing", name])
    for harmless in "other.txt", "c/new.txt", os.devnull, None:
        refuse_overwrite(harmless, [name, os.devnull])


def write_with(writer, path, failure=None):
    with writer(path) as output:
        if failure:
            raise failure
        if writer is atomic_output:
            output.write("new\n")
        elif writer is atomic_file:
            output.write_text("new\n")


@pytest.mark.parametrize("writer", [atomic_output, atomic_file])
def test_an_open_file_is_appended_to(tmp_path, writer):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as stream:
        (tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        write_with(writer, tmp_path / "link")
    assert log.read_text() == "old\nnew\n"


@pytest.mark.parametrize("writer", [atomic_output, atomic_file, atomic_folder])
@pytest.mark.parametrize("name", ["loop", "loop/out", "file/out", "file/inner/out"])
def test_a_path_that_cannot_be_written_is_named(tmp_path, writer, name):
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "file").touch()
    with pytest.raises((InputError, OSError), match=re.escape(str(tmp_path / name))):
        write_with(writer, tmp_path / name)


@pytest.mark.parametrize("writer", [atomic_output, atomic_file, atomic_folder])
def test_a_full_disk_names_the_output_and_a_missing_input_does_not(tmp_path, writer):
    for failure, named in (
        (OSError(errno.ENOSPC, "full"), str(tmp_path / "out")),
        (OSError(errno.ENOENT, "missing", "input"), "input"),
    ):
        with pytest.raises(OSError) as raised:
            write_with(writer, tmp_path / "out", failure)
        assert raised.value.filename == named
    assert not list(tmp_path.iterdir())


WRITE_AND_WAIT = """
import os, sys
from negation_parsing.common.files import atomic_output
vars(os).pop("O_TMPFILE", None)
with atomic_output(sys.argv[1]) as stream:
    print("private", file=stream, flush=True)
    print(flush=True)
    input()
"""


def test_without_unnamed_files_a_rerun_removes_only_what_the_dead_left(tmp_path):
    command = [sys.executable, "-c", WRITE_AND_WAIT, tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        write_with(atomic_output, tmp_path / "out")
        assert [file.read_text() for file in tmp_path.glob(".partial-*/out")] == ["private\n"]
        writer.kill()
    write_with(atomic_output, tmp_path / "out")
    assert os.listdir(tmp_path) == ["out"]
