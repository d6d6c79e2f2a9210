"""The examples of the pages on using a model, run in order with a tiny stand-in model."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["annotating", "exporting", "python", "spacy", "own-data"])
def test_examples_run(page, archive, root, tmp_path, monkeypatch):
    for folder in "training_configs", "fixtures":
        shutil.copytree(root / folder, tmp_path / folder)
    (tmp_path / "runs/quickstart").mkdir(parents=True)
    shutil.copy(archive, tmp_path / "runs/quickstart")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    blocks = BLOCK.findall((root / f"docs/{page}.md").read_text("utf-8"))
    assert {"sh", "python"} & {language for language, _ in blocks}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "jsonnet":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "sh":
            result = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True)
            assert result.returncode == 0, result.stderr[-2000:]


def test_links_lead_somewhere_and_the_readme_lists_every_page(root):
    pages = sorted(root.glob("docs/*.md"))
    for page in root / "README.md", *pages:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
    assert all(f"docs/{page.name}" in (root / "README.md").read_text("utf-8") for page in pages)
