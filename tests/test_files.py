"""Outputs never destroy what is read, and a failure to write names the output."""

import os

import pytest

from negation_parsing.errors import InputError
from negation_parsing.files import refuse_overwrite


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
