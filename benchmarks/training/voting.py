"""Several models' answers made into one, by a majority on each cue, scope and event."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from negation_parsing.annotation import NEGATION, Negation, Part, Sentence


class Ensemble:
    """Each model reads only the sentences that those before it leave open."""

    phenomena = (NEGATION,)
    marks_targets = False

    def __init__(self, models: Sequence[Any]) -> None:
        self._models = models

    def annotate(
        self, sentences: Sequence[Sentence], gold_cues: bool = False
    ) -> list[Sentence | None]:
        """None stands for a sentence on which there is no majority."""
        answers: list[list[Sentence]] = [[] for _ in sentences]
        verdicts: list[Sentence | None] = [None] * len(sentences)
        for model in self._models:
            still_open = [index for index, verdict in enumerate(verdicts) if verdict is None]
            votes = model.annotate([sentences[index] for index in still_open], gold_cues)
            for index, answer in zip(still_open, votes, strict=True):
                answers[index].append(answer)
                verdicts[index] = vote(answers[index], len(self._models))
        return verdicts


def vote(answers: Sequence[Sentence], voters: int) -> Sentence | None:
    """What most of `voters` models find, or None if the `answers` so far do not settle that."""
    majority, unheard = voters // 2 + 1, voters - len(answers)
    if unheard >= majority:
        return None
    by_cue: dict[Part, list[Negation]] = defaultdict(list)
    for answer in answers:
        for negation in answer.negations:
            by_cue[negation.cue].append(negation)
    agreed = []
    for cue, votes in sorted(by_cue.items()):
        if len(votes) + unheard < majority:
            continue
        scope = _agreed_part([negation.scope for negation in votes], majority)
        event = _agreed_part([negation.event for negation in votes], majority)
        if scope is None or event is None:
            return None
        agreed.append(Negation(cue, scope, event))
    return answers[0].with_annotation({NEGATION: agreed})


def _agreed_part(parts: Sequence[Part], majority: int) -> Part | None:
    part, count = Counter(parts).most_common(1)[0]
    return part if count >= majority else None
