import json

import numpy as np
import pytest

from negation_parsing.scoring import compare, score
from negation_parsing.scoring.figures import figure_at, scores_in


@pytest.fixture
def right_in(sentence):
    """Forty sentences, of which the first few have the right scope."""
    right, wrong = sentence("He never came", "S C SE"), sentence("He never came", "_ C SE")
    return lambda count: [right] * count + [wrong] * (40 - count)


@pytest.mark.parametrize("suite", ["extended", "official", "nis"])
def test_a_sample_scores_as_the_drawn_sentences_do(right_in, suite):
    gold, system = right_in(40), right_in(23)
    drawn = np.random.RandomState(7).randint(40, size=40)
    rescored = score([gold[i] for i in drawn], [system[i] for i in drawn], suite=suite)
    intervals = score(gold, system, suite=suite, bootstrap=True, samples=1, seed=7).intervals
    for address, value in scores_in(rescored.figures).items():
        assert figure_at(intervals, address) == [value, value]


def test_an_interval_is_the_binomial_one(cli, write, right_in):
    files = write("gold", right_in(40)), write("system", right_in(20))
    printed = json.loads(cli("score", "--bootstrap", *files, "--json").stdout)
    interval = printed["intervals"]["sentences"]["percent_correct_sentences"]
    assert interval == pytest.approx([35, 65], abs=2.5)
    assert "samples:1000|seed:12345" in printed["signature"]
    assert "95% confidence intervals" in str(score(*files, bootstrap=True, samples=5))


def test_pairing_finds_a_difference_that_the_intervals_hide(right_in):
    def test(a, b):
        comparison = compare(right_in(40), right_in(a), right_in(b), suite="official", samples=300)
        return comparison.figures["sentences"]["percent_correct_sentences"]

    assert test(18, 26)["p"] < 0.02
    assert test(18, 26)["p"] == test(26, 18)["p"]
    assert test(18, 26)["difference"] == 20
    assert test(18, 19)["p"] > 0.3
    assert test(18, 18) == {"a": 45, "b": 45, "difference": 0, "interval": [0, 0], "p": 1}


def test_compare_reports_its_seed_and_repeats_itself(cli, write, right_in):
    files = [write(str(count), right_in(count)) for count in (40, 15, 25)]
    printed = cli("compare", *files, "--samples", 100).stdout
    assert "100 samples and seed 12345" in printed
    assert printed == f"{compare(*files, samples=100)}\n"
    other = json.loads(cli("compare", *files, "--samples", 100, "--seed", 1, "--json").stdout)
    assert other["seed"] == 1
    assert other["extended"] != compare(*files, samples=100).figures
