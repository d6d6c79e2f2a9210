"""The published scorers' real output, on our own sentences and on ConanDoyle-neg's."""

import json
from pathlib import Path

import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.scoring import score

FOLDER = Path(__file__).with_name("cases")
# These hold corpus text, so they lie beside the corpora.
CORPUS_CASES = ["dev_real_system", "dev_seed_1", "dev_seed_2"]
CASES = [*sorted(path.name for path in FOLDER.iterdir()), *CORPUS_CASES]
ZEROS = dict.fromkeys(["cue", "scope"], {"precision": 0.0, "recall": 0.0, "f1": 0.0})


@pytest.fixture
def case(request, name):
    folder = FOLDER / name
    gold = folder / "gold.txt"
    if name in CORPUS_CASES:
        corpora = request.getfixturevalue("corpora")
        folder = corpora.parent / "cases" / "scoring" / name
        gold = f"{corpora}/starsem-st-2012-data#dev"
        if not folder.is_dir():
            pytest.skip("the published scorers' output is not beside the corpora")
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    expected["nis"] = {mode: figures or ZEROS for mode, figures in expected["nis"].items()}
    expected["text"] = (folder / "official.txt").read_bytes().decode()
    return gold, folder / "system.txt", expected


@pytest.mark.parametrize("name", CASES)
def test_every_figure_is_matched(case):
    *files, expected = case
    gold, system = map(read_corpus, files)
    for suite in "extended", "official", "nis":
        assert score(gold, system, suite=suite, as_published=True).figures == expected[suite]
    assert f"{score(gold, system, suite='official')}\n" == expected["text"]


@pytest.mark.parametrize("name", ["missed_and_spurious", "dev_real_system"])
def test_the_command_replaces_the_script(cli, case):
    gold, system, expected = case
    assert cli("score", "-g", gold, "-s", system).stdout == expected["text"]
    printed = json.loads(cli("score", gold, system, "--as-published", "--json").stdout)
    assert printed["extended"] == expected["extended"]
