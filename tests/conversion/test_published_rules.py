"""The rules against the figures of Yoshida et al., on the real corpus."""

import json

import pytest


@pytest.fixture
def ajpar(corpora):
    if not (corpora / "cd-sco-ajpar").is_dir():
        pytest.skip("run `negation-parsing download --also ajpar`")
    return corpora / "cd-sco-ajpar"


def test_the_commands_reach_the_published_figures(cli, ajpar, tmp_path):
    gold = ajpar / "cd-sco-ajpar-test-merged-GOLD.txt"
    cli("rules", gold, tmp_path / "out.txt")
    result = cli("score", gold, tmp_path / "out.txt", "--suite", "official", "--json")
    rows = json.loads(result.stdout)["official"]["rows"]
    assert rows["scope_tokens"]["f1"] == pytest.approx(92.61, abs=0.3)
    assert rows["scopes_cue_match"]["f1"] == pytest.approx(85.13, abs=0.3)
