"""From flags to a verdict: for one mention of a concept, and for all that a document has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from negation_parsing.documents.status import Status

# The key of a record's verdicts.
FINDINGS = "findings"
PRESENT, UNMENTIONED, UNREAD = "present", "unmentioned", "unread"
# A mention has the verdict of the first of these flags that is true, and is otherwise present.
VERDICT_OF_FLAG = {
    "other_person": "other_person",
    "hypothetical": "hypothetical",
    "negated": "absent",
    "uncertain": "uncertain",
    "historical": "past",
}
# A document has the first of these that any mention has.
VERDICTS = (
    *(PRESENT, "past", "uncertain", "absent", "hypothetical", "other_person"),
    *(UNMENTIONED, UNREAD),
)


def mention_verdict(flags: Mapping[str, Any]) -> str:
    for flag, verdict in VERDICT_OF_FLAG.items():
        if flags.get(flag):
            return verdict
    return UNREAD if all(flags.get(flag) is None for flag in VERDICT_OF_FLAG) else PRESENT


def document_verdict(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=VERDICTS.index, default=UNMENTIONED)


@dataclass(frozen=True, kw_only=True)
class Mention(Status):
    """One place where a concept occurs, with the flags, `scores` and `cues` of a `Status`."""

    start: int
    end: int
    text: str

    @property
    def verdict(self) -> str:
        return mention_verdict(vars(self))

    def to_json(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "text": self.text}
        return {**place, "verdict": self.verdict, **super().to_json()}


@dataclass(frozen=True)
class Finding:
    """What a document says of one concept."""

    verdict: str
    mentions: tuple[Mention, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "mentions": [each.to_json() for each in self.mentions]}


def stored_findings(record: Mapping[str, Any]) -> dict[str, Any]:
    return record[FINDINGS] if are_findings(record.get(FINDINGS)) else {}


def are_findings(findings: Any) -> bool:
    return isinstance(findings, dict) and all(
        isinstance(finding, dict)
        and "verdict" in finding
        and isinstance(finding.get("mentions"), list)
        and all(_has_offsets(mention) for mention in finding["mentions"])
        for finding in findings.values()
    )


def _has_offsets(mention: Any) -> bool:
    return (
        isinstance(mention, dict) and type(mention.get("start")) is type(mention.get("end")) is int
    )
