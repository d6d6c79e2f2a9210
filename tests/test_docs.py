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
    blocks = BLOCK.findall((root / f"docs/guide/{page}.md").read_text("utf-8"))
    assert {"sh", "python"} & {language for language, _ in blocks}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "jsonnet":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "sh":
            result = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True)
            assert result.returncode == 0, result.stderr[-2000:]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading(root):
    broken = []
    for page in root / "README.md", *root.glob("docs/**/*.md"):
        prose = BLOCK.sub("", page.read_text("utf-8"))
        for link in re.findall(r"\]\((?!https?:)([^)]+)", prose):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, link))
    assert broken == []


def test_the_readme_lists_every_page(root):
    readme = (root / "README.md").read_text("utf-8")
    pages = [page.relative_to(root).as_posix() for page in root.glob("docs/**/*.md")]
    assert [page for page in pages if page not in readme] == []
