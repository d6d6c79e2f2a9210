"""The rules against the figures of Yoshida et al., on the real corpus."""

import json
from importlib import import_module

import pytest


@pytest.fixture
def benchmark_module(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "benchmarks")
    return import_module("scope_rules")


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


def test_every_row_is_as_recorded_and_as_published(ajpar, benchmark_module):
    result = benchmark_module.measure()
    assert result == json.loads(benchmark_module.RESULT.read_bytes())
    assert len(result["rows"]) == 12
    for row in result["rows"]:
        for measure, figures in row["published"].items():
            assert row["ours"][measure] == pytest.approx(figures, abs=0.3), row


def test_the_table_reports_a_miss(benchmark_module, tmp_path, monkeypatch):
    result = json.loads(benchmark_module.RESULT.read_bytes())
    first = result["rows"][0]
    first["ours"]["scope_tokens"]["f1"] = first["published"]["scope_tokens"]["f1"] - 0.5
    (tmp_path / "result.json").write_text(json.dumps(result), "utf-8")
    monkeypatch.setattr(benchmark_module, "RESULT", tmp_path / "result.json")
    assert benchmark_module.table().splitlines()[2].endswith("| missed by 0.50 |")
