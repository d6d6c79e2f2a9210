"""The one step from instances to flags: whether a span is negated, uncertain and so on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from negation_parsing.annotation import FLAGS, Negation, Span
from negation_parsing.documents.coverage import Coverage, Range
from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from negation_parsing.documents.word_scores import WordScores


@dataclass(frozen=True)
class Status:
    """What a text asserts about an entity. A flag that the model does not know is None.

    `evidence` holds, for each flag that is true, the instances that make it so. `scores` has the
    probability of each flag that the model knows, which is true if that is above its threshold.
    """

    negated: bool | None = None
    uncertain: bool | None = None
    hypothetical: bool | None = None
    historical: bool | None = None
    other_person: bool | None = None
    evidence: Mapping[str, tuple[Negation[Span], ...]] = field(
        default_factory=dict, hash=False, repr=False
    )
    scores: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)

    @property
    def cues(self) -> dict[str, list[Span]]:
        """For each flag that is true, the words of the cues behind it."""
        return {
            flag: [span for instance in instances for span in instance.cue]
            for flag, instances in self.evidence.items()
        }

    @property
    def confidence(self) -> dict[str, float | None]:
        """For each flag that is true, the model's confidence in the surest cue behind it."""
        return {flag: _highest_confidence(instances) for flag, instances in self.evidence.items()}

    def to_json(self) -> dict[str, Any]:
        """The keys that `annotate --entities` adds to an entity."""
        cues = {flag: [span._asdict() for span in spans] for flag, spans in self.cues.items()}
        flags = {flag: getattr(self, flag) for flag in FLAGS}
        return {**flags, "cues": cues, "confidence": self.confidence, "scores": dict(self.scores)}


def _highest_confidence(instances: Iterable[Negation]) -> float | None:
    known = [instance.confidence for instance in instances if instance.confidence is not None]
    return max(known, default=None)


class Flagger:
    """Answers for the mentions of an entity, from a text's instances by phenomenon."""

    def __init__(
        self,
        text: str,
        annotation: Mapping[str, Sequence[Negation[Span]]],
        marks_targets: bool,
        word_scores: "WordScores | None" = None,
        is_read: bool = True,
    ) -> None:
        self._word_scores, self.is_read = word_scores, is_read
        self._text, self._annotation, self._marks_targets = text, annotation, marks_targets
        self._known = {flag: name for flag, name in FLAGS.items() if name in annotation}
        self._coverages: dict[tuple[str, bool], Coverage] = {}

    def status(self, mentions: Sequence[Range]) -> Status:
        """A flag is true if it is true of each mention, and has the lowest of their scores."""
        if not self.is_read:
            return Status()
        statuses = list(map(self._status, mentions))
        if len(statuses) == 1:
            return statuses[0]
        flags = {flag: all(getattr(each, flag) for each in statuses) for flag in statuses[0].scores}
        return Status(
            **flags,
            evidence={flag: self.evidence(FLAGS[flag], mentions) for flag in flags if flags[flag]},
            scores={flag: min(each.scores[flag] for each in statuses) for flag in flags},
        )

    def _status(self, mention: Range) -> Status:
        flags, raised = {}, {}
        for flag, name in self._known.items():
            evidence = self._annotation[name] and self.evidence(name, [mention])
            flags[flag] = bool(evidence)
            if evidence:
                raised[flag] = tuple(evidence)
        if self._word_scores:
            scores = self._word_scores.of_span(self._text, *mention, flags)
        else:
            # A model that scores no words has only its confidence in the cue.
            scores = dict.fromkeys(flags, 0.0)
            scores |= {flag: _highest_confidence(raised[flag]) or 1.0 for flag in raised}
        return Status(**flags, evidence=raised, scores=scores)

    def evidence(
        self, phenomenon: str, mentions: Sequence[Range], by_scope: bool = False
    ) -> tuple[Negation[Span], ...]:
        """The instances that cover the mentions, or none unless every mention is covered."""
        if phenomenon not in self._annotation:
            raise InputError(f"this model does not mark {phenomenon}")
        instances = self._annotation[phenomenon]
        if not instances:
            return ()
        by_target = self._marks_targets and not by_scope
        if (phenomenon, by_target) not in self._coverages:
            coverage = Coverage(self._text, phenomenon, instances, by_target)
            self._coverages[phenomenon, by_target] = coverage
        numbers: set[int] = set()
        for mention in mentions:
            covering = self._coverages[phenomenon, by_target].covering(*mention)
            if not covering:
                return ()
            numbers.update(covering)
        return tuple(instances[number] for number in sorted(numbers))
