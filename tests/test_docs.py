"""The docs' examples run, their printed answers are real, and their links lead somewhere."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks.tables.command_reference import reference

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND_AND_OUTPUT = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """An empty current folder, with our commands on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


def run_shell(code):
    command = ["bash", "-eo", "pipefail", "-c", code]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr[-2000:]
    return result.stdout


@pytest.mark.parametrize(
    "page", ["README.md", "docs/index.md", "docs/guide/entities.md", "docs/guide/terms.md"]
)
def test_printed_answers_are_the_packaged_models(page, root, readers_folder):
    blocks = BLOCK.findall((root / page).read_text("utf-8"))
    session = "\n".join(code for language, code in blocks if language == "pycon")
    examples = doctest.DocTestParser().get_doctest(session, {}, page, None, 0)
    results = doctest.DocTestRunner(verbose=False).run(examples)
    terminal = "".join(code for language, code in blocks if language == "console")
    shown = COMMAND_AND_OUTPUT.findall(terminal)
    assert [(command, run_shell(command)) for command, _ in shown] == shown
    assert results.attempted and not results.failed


@pytest.mark.parametrize("page", ["annotating", "exporting", "python", "spacy", "own-data"])
def test_examples_run(page, archive, root, readers_folder):
    """A tiny model stands in for the quickstart's."""
    for folder in "training_configs", "fixtures":
        shutil.copytree(root / folder, folder)
    Path("runs/quickstart").mkdir(parents=True)
    shutil.copy(archive, "runs/quickstart")
    names = {}
    blocks = BLOCK.findall((root / f"docs/guide/{page}.md").read_text("utf-8"))
    assert {"sh", "python"} & {language for language, _ in blocks}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "jsonnet":
            Path(code.split()[1]).write_text(code, "utf-8")
        elif language == "sh":
            run_shell(code)


def test_the_services_examples_run(root, readers_folder):
    """Spark's needs pyspark and Java, which few have."""
    blocks = BLOCK.findall((root / "docs/guide/services.md").read_text("utf-8"))
    shared, service, database, spark = (code for language, code in blocks if language == "python")
    Path("verdicts.py").write_text(shared)
    client = """
import threading, requests
threading.Thread(target=server.serve_forever, daemon=True).start()
session = requests.Session()
session.trust_env = False
print(session.post(f"http://127.0.0.1:{server.server_port}", data=b"No fever.").json())
"""
    service = service.replace("8000", "0").replace("server.serve_forever()", client)
    for code in [service, database] + [spark] * bool(find_spec("pyspark")):
        Path("example.py").write_text(code)
        assert "absent" in run_shell("python example.py")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each link's file and anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)", BLOCK.sub("", page.read_text("utf-8"))):
        file, _, anchor = link.partition("#")
        yield (page.parent / file if file else page).resolve(), anchor


def test_links_lead_to_a_file_and_a_heading(root):
    broken = [
        (page.name, target.name, anchor)
        for page in (*root.glob("*.md"), *root.glob("docs/**/*.md"))
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page(root):
    listed = {target for target, _ in links_of(root / "README.md")}
    assert set(root.glob("docs/**/*.md")) <= listed


def test_the_reference_of_the_commands_is_current(root):
    page = (root / "docs/reference/commands.md").read_text("utf-8")
    assert reference() in page, "run `python -m benchmarks tables`"
    assert page.count("`--include-package MODULE`") == 1
