"""The vote by which several teachers label a sentence."""

import random
from itertools import permutations

import pytest

from benchmarks.training.voting import Ensemble, vote
from negation_parsing.annotation import Negation, Sentence, whole_tokens

TOKENS = ("He", "did", "not", "go", "and", "never", "will")


def negation(cue, scope=(), event=()):
    return Negation(*(whole_tokens(TOKENS, positions) for positions in ([cue], scope, event)))


def answer(*negations):
    return Sentence(TOKENS, negations)


NOT_GO, NEVER = negation(2, [0, 1, 3], [3]), negation(5, [0, 6])


class Fixed:
    """A model that gives one answer, and counts the sentences that it reads."""

    def __init__(self, sentence):
        self.sentence, self.read = sentence, 0

    def annotate(self, sentences, gold_cues):
        self.read += len(sentences)
        return [self.sentence] * len(sentences)


@pytest.mark.parametrize(
    "answers, verdict",
    [
        ([answer(NOT_GO, NEVER), answer(NOT_GO), answer()], answer(NOT_GO)),
        ([answer(NOT_GO), answer(NEVER), answer(NOT_GO, NEVER)], answer(NOT_GO, NEVER)),
        # The scope and the event each have a majority, though no two whole answers are alike.
        (
            [answer(NOT_GO), answer(negation(2, [0, 1, 3])), answer(negation(2, [3], [3]))],
            answer(NOT_GO),
        ),
        ([answer(NOT_GO), answer(negation(2, [3], [3])), answer(negation(2, [1, 3], [3]))], None),
        ([answer(NOT_GO), answer(negation(2, [3], [3])), answer()], None),
    ],
)
def test_a_majority_decides_each_cue_scope_and_event(answers, verdict):
    for order in permutations(answers):
        assert vote(order, voters=3) == verdict


def test_the_last_model_reads_only_what_the_others_leave_open():
    for second, read_by_last in (answer(NOT_GO), 0), (answer(), 1):
        models = [Fixed(answer(NOT_GO)), Fixed(second), Fixed(answer(NOT_GO))]
        assert Ensemble(models).annotate([answer()]) == [answer(NOT_GO)]
        assert [model.read for model in models] == [1, 1, read_by_last]


def test_sparing_a_model_never_changes_the_verdict():
    choices = [NOT_GO, negation(2, [3], [3]), negation(2, [0, 1, 3])]
    chance = random.Random(1)

    def any_answer():
        found = [chance.choice(choices), NEVER]
        return answer(*(instance for instance in found if chance.random() < 0.7))

    for _ in range(300):
        answers = [any_answer() for _ in range(chance.choice([3, 5]))]
        ensemble = Ensemble(list(map(Fixed, answers)))
        assert ensemble.annotate([answer()]) == [vote(answers, len(answers))]
