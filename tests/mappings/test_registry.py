import os
import re

import pytest

from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.errors import InputError
from negation_parsing.mappings import Mapping, base


@pytest.fixture(scope="module")
def example(root):
    """The mapping that the manual shows."""
    page = (root / "docs/guide/extending.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)```python\n(.*?)```", page)
    [code] = (block for block in blocks if "@Mapping.register" in block)
    return code


@pytest.fixture
def site(tmp_path, example):
    """A folder with an installed package that offers mappings by entry point."""
    (tmp_path / "own_mappings.py").write_text(re.sub("@Mapping.*\n", "", example), encoding="utf-8")
    metadata = tmp_path / "own_mappings-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_bytes(b"Name: own_mappings\nVersion: 1\n")
    (metadata / "entry_points.txt").write_bytes(
        b"[negation_parsing.mappings]\n"
        b"cues_only = own_mappings:CuesOnly\n"
        b"absent = no_such_module:Absent\n"
        b"wrong = json:loads\n"
    )
    return tmp_path


def test_by_decorator(example, root, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "_registry", dict(base._registry))
    exec(example, {})
    assert "cues_only" in Mapping.names()
    corpus = read_corpus(root / "fixtures/formats/starsem.txt")
    write_corpus(corpus, tmp_path / "a", "graph", "cues_only")
    negations = [
        negation for s in read_corpus(tmp_path / "a", "cues_only") for negation in s.negations
    ]
    assert len(negations) == 11
    assert not any(negation.scope for negation in negations)


def test_by_entry_point(site, cli, root):
    arguments = root / "fixtures/formats/starsem.txt", "-", "--to=graph", "--mapping=cues_only"
    output = cli("convert", *arguments, env={**os.environ, "PYTHONPATH": str(site)}).stdout
    assert set(re.findall(r"\d:(\w+)", output)) == {"CUE"}


@pytest.mark.parametrize(
    "name, message",
    [
        ("nestde", "choose from .*cues_only, direct, nested"),
        ("absent", "cannot be loaded: No module named"),
        ("wrong", "json:loads is not a subclass"),
    ],
)
def test_mistakes(site, monkeypatch, name, message):
    monkeypatch.syspath_prepend(site)
    with pytest.raises(InputError, match=message):
        Mapping.by_name(name)
