import pytest

from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.scoring import compare, score

TOKENS = ("no", "hot", "tea", ",", "nor", "milk")


def marked(*targets):
    """A sentence whose cues, *no* and *nor*, have targets at these positions."""
    negations = tuple(
        Negation(whole_tokens(TOKENS, [cue]), target=target and whole_tokens(TOKENS, target))
        for cue, target in zip((0, 4), targets, strict=False)
    )
    return [Sentence(TOKENS, negations)]


@pytest.mark.parametrize(
    "gold, system, tokens, exact",
    [
        ([(1, 2), (5,)], [(1, 2, 3), (5,)], (3, 0, 0), (2, 0, 0)),
        ([(1, 2), (5,)], [(2,)], (1, 0, 2), (0, 1, 2)),
        ([(1, 2), None], [(1, 2), (5,)], (2, 0, 0), (1, 0, 0)),
        ([(1, 2), ()], [(1, 2), (5,)], (2, 1, 0), (1, 1, 0)),
        ([(1, 2)], [None, (5,)], (0, 1, 2), (0, 1, 1)),
    ],
)
def test_counts(gold, system, tokens, exact):
    table = score(marked(*gold), marked(*system)).figures["targets"]
    assert [(row["tp"], row["fp"], row["fn"]) for row in table.values()] == [tokens, exact]


def test_only_gold_decides_whether_there_is_a_table():
    unscored = score(marked(None), marked((1,)))
    assert "targets" not in unscored.figures
    assert "not scored" in unscored.notes[0]
    tested = compare(marked((1,)), marked(None), marked((1,)), samples=5)
    assert tested.figures["targets"]["exact"]["f1"]["difference"] == 100
