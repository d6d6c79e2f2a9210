import csv

import pytest

from benchmarks.papers import scope_rules, significance
from benchmarks.papers.experiments import ALL_EXPERIMENTS
from benchmarks.papers.sineva_findings import verdict
from benchmarks.results_folder import read_result, write_result
from benchmarks.tables import mappings_picture
from benchmarks.tables.command import TABLES
from benchmarks.tables.sineva import PUBLISHED_FILE
from negation_parsing import Negation, Piece
from negation_parsing.mappings import Mapping
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import Tally, add_up


def test_the_thesis_set_covers_every_published_row(root):
    covered = set()
    for experiment in ALL_EXPERIMENTS:
        assert (root / experiment.config).is_file()
        if experiment.profile == "thesis":
            labels = experiment.corpus, *experiment.other_tests
            covered |= {(experiment.corpus, experiment.system, label) for label in labels}
    with PUBLISHED_FILE.open() as stream:
        published = {
            (row["train"], row["system"], row["test"] + "_gold_cues" * (row["gold_cues"] == "yes"))
            for row in csv.DictReader(stream)
        }
    assert len(published) > 150 and published <= covered


@pytest.mark.parametrize(
    "claim, low, high, expected",
    [
        ("higher", 0.1, 9, "confirms"),
        ("higher", -0.1, 9, "cannot tell"),
        ("higher", -9, -0.1, "contradicts"),
        ("steadier", 0.5, 9, "cannot tell"),
        ("steadier", 0.2, 0.9, "contradicts"),
        ("no higher", -9, 1.9, "confirms"),
        ("no higher", -1, 5, "cannot tell"),
        ("no higher", 1, 1.5, "contradicts"),
    ],
)
def test_an_interval_gives_the_verdict(claim, low, high, expected):
    assert verdict(claim, low, high) == expected


def test_a_difference_is_paired_and_allows_for_the_seeds():
    gold = [Negation((Piece(0, "no"),))]

    def finding(share):
        counts = [thesis.sentence_counts(gold, gold * (n < share)) for n in range(100)]
        return Tally(counts, add_up(counts))

    better, worse = [[finding(100)]], [[finding(60), finding(60)]]

    def compare(these, those, deviation=0):
        seeds = significance.Spread(deviation, 8)
        return significance.difference(these, those, lambda t: thesis.columns(t)["cue_f1"], seeds)

    value, (low, high), p = compare(better, worse)
    assert value == 25 and 15 < low < value < high < 35 and p < 0.01
    assert compare(worse, worse) == (0, [0, 0], 1)
    low, high = compare(better, better, deviation=1).interval
    assert (-low, high) == pytest.approx([2.306 * 2**0.5] * 2, rel=0.15)


def test_steadiness_is_above_one_for_the_steadier_side():
    steady, wide = map(significance.pooled_spread, ([[1, 2, 3], [7, 8, 9], [5]], [[0, 4, 8]] * 2))
    ratio, ends = significance.steadiness(steady, wide)
    assert steady == (1, 4) and ratio == 4 and ends == pytest.approx([1.29, 12.4], abs=0.01)


def test_the_scope_rules_reproduce_the_recorded_and_the_published_figures(corpora):
    if not (corpora / "cd-sco-ajpar").is_dir():
        pytest.skip("run `negation-parsing download --also ajpar`")
    result = scope_rules.measure()
    assert result == read_result(scope_rules.RECORD)
    assert len(result["rows"]) == 12
    for row in result["rows"]:
        for measure, figures in row["published"].items():
            assert row["ours"][measure] == pytest.approx(figures, abs=0.3), row


def test_the_scope_rules_table_reports_a_difference(tmp_path, monkeypatch):
    result = read_result(scope_rules.RECORD)
    result["rows"][0]["ours"]["scope_tokens"]["f1"] -= 0.5
    monkeypatch.setenv("NEGATION_RESULTS", str(tmp_path))
    write_result(scope_rules.RECORD, result, record=True)
    assert TABLES["scope_rules"]().splitlines()[2].endswith("| differs by 0.50 |")


def test_the_pictures_sentence_survives_in_six_different_graphs():
    sentence = mappings_picture.SENTENCE
    mappings = [Mapping.by_name(name) for row in mappings_picture.ROWS for name in row]
    assert len({frozenset(mapping.encode(sentence).items()) for mapping in mappings}) == 6
    assert not any(mapping.count_lost(sentence) for mapping in mappings)
