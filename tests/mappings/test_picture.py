import runpy
import shutil
import subprocess
import sys

from negation_parsing.mappings import Mapping

SCRIPT = "benchmarks/draw_mappings.py"


def check(folder):
    return subprocess.run(
        [sys.executable, folder / SCRIPT, "--check"], capture_output=True, text=True
    )


def test_the_picture_is_current(root):
    result = check(root)
    assert result.returncode == 0, result.stderr


def test_a_stale_picture_fails_the_check(root, tmp_path):
    for folder in "benchmarks", "docs/images":
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(root / SCRIPT, tmp_path / SCRIPT)
    (tmp_path / "docs/images/mappings.svg").write_bytes(b"<svg/>")
    result = check(tmp_path)
    assert result.returncode == 1
    assert "out of date" in result.stderr


def test_the_sentence_survives_in_six_different_graphs(root):
    script = runpy.run_path(str(root / SCRIPT))
    sentence = script["SENTENCE"]
    mappings = [Mapping.by_name(name) for row in script["ROWS"] for name in row]
    assert len({frozenset(one.encode(sentence).items()) for one in mappings}) == 6
    assert not any(one.count_lost(sentence) for one in mappings)
