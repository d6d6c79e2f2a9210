"""A whole file's errors: counted by kind of error and of cue, with the sentences behind them."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from negation_parsing.annotation import NEGATION, ROLES, TARGET, Negation, Part, Sentence
from negation_parsing.corpora.formats.brat.type_names import BratTypes
from negation_parsing.mappings import DEFAULT_MAPPING
from negation_parsing.scoring.breakdown import (
    CUE_KINDS,
    ERROR_KINDS,
    Error,
    correct_instances,
    cue_kind,
    sentence_errors,
)
from negation_parsing.scoring.inputs import Annotated, Inputs
from negation_parsing.scoring.tables import tables
from negation_parsing.text.languages import LanguageSetting


class Finding(NamedTuple):
    """An error in its gold sentence, which is number `number`, counting from 1."""

    error: Error
    sentence: Sentence
    number: int


@dataclass(frozen=True)
class Breakdown:
    """A system's errors, counted by kind of error and then of cue, and listed in that order.

    `instances` counts the ``gold``, ``system`` and ``correct`` instances by kind of cue.
    """

    instances: dict[str, dict[str, int]]
    counts: dict[str, dict[str, int]]
    findings: tuple[Finding, ...]
    signature: str
    notes: tuple[str, ...] = ()

    def listing(
        self,
        kinds: Collection[str] = ERROR_KINDS,
        cue_kinds: Collection[str] = CUE_KINDS,
        limit: int | None = None,
    ) -> "Breakdown":
        """The same counts, with only these findings and at most `limit` for each count."""
        kept = [
            finding
            for (kind, cue), findings in groupby(self.findings, _kinds)
            if kind in kinds and cue in cue_kinds
            for finding in list(findings)[:limit]
        ]
        return replace(self, findings=tuple(kept))

    def as_dict(self) -> dict[str, Any]:
        return {
            "instances": self.instances,
            "counts": self.counts,
            "errors": [_record(finding) for finding in self.findings],
            "signature": self.signature,
        }

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=2, ensure_ascii=False)

    def as_text(self) -> str:
        blocks = [tables({"instances": self.instances, "errors": self.counts}, 0)]
        for (kind, cue), findings in groupby(self.findings, _kinds):
            blocks.append(f"{kind}, {cue} cue: {self.counts[kind][cue]}")
            blocks += ["\n".join(_lines(finding)) for finding in findings]
        return "\n\n".join([*blocks, self.signature])

    __str__ = as_text


def break_down(
    gold: Annotated,
    system: Annotated,
    *,
    phenomenon: str = NEGATION,
    mapping: str = DEFAULT_MAPPING,
    brat_types: BratTypes = None,
    language: LanguageSetting = None,
) -> Breakdown:
    """Find and count the errors of `system`. The arguments are those of `score`."""
    inputs = Inputs(gold, phenomenon, mapping, brat_types, language)
    findings: list[Finding] = []
    seen: Counter[tuple[str, str]] = Counter()
    [predictions] = inputs.systems(system)
    pairs = zip(inputs.gold, predictions, strict=True)
    for number, (expected, predicted) in enumerate(pairs, 1):
        errors = sentence_errors(expected, predicted, phenomenon)
        findings += [Finding(error, expected, number) for error in errors]
        seen.update((error.kind, error.cue_kind) for error in errors)
        for row, instances in (
            ("gold", expected.instances(phenomenon)),
            ("system", predicted.instances(phenomenon)),
            ("correct", correct_instances(expected, predicted, phenomenon)),
        ):
            seen.update((row, cue_kind(expected, instance)) for instance in instances)

    def by_cue(names: Collection[str]) -> dict[str, dict[str, int]]:
        rows = {name: {cue: seen[name, cue] for cue in CUE_KINDS} for name in names}
        return {name: row | {"total": sum(row.values())} for name, row in rows.items()}

    findings.sort(key=_rank)
    return Breakdown(
        by_cue(("gold", "system", "correct")),
        by_cue(ERROR_KINDS),
        tuple(findings),
        inputs.signature({"report": "errors"}),
        tuple(inputs.notes),
    )


def _kinds(finding: Finding) -> tuple[str, str]:
    return finding.error.kind, finding.error.cue_kind


def _rank(finding: Finding) -> tuple[int, int]:
    return ERROR_KINDS.index(finding.error.kind), CUE_KINDS.index(finding.error.cue_kind)


def _record(finding: Finding) -> dict[str, Any]:
    error, sentence, number = finding
    return {
        "kind": error.kind,
        "cue_kind": error.cue_kind,
        "sentence": number,
        "location": sentence.location,
        "tokens": list(sentence.tokens),
        "gold": error.gold and _parts(error.gold),
        "system": error.system and _parts(error.system),
    }


def _parts(negation: Negation) -> dict[str, Any]:
    return {
        role: [{"token": piece.token, "text": piece.text} for piece in part]
        for role, part in _marked_parts(negation).items()
    }


def _marked_parts(negation: Negation) -> dict[str, Part]:
    parts = {role: getattr(negation, role) for role in (*ROLES, TARGET)}
    return {role: part for role, part in parts.items() if part is not None}


def _lines(finding: Finding) -> Iterator[str]:
    error, sentence, number = finding
    yield f"  {sentence.location or f'sentence {number}'}: {' '.join(sentence.tokens)}"
    for side, negation in ("gold", error.gold), ("system", error.system):
        parts = _marked_parts(negation) if negation else {}
        shown = [f"{role} [{_words(part)}]" for role, part in parts.items() if part]
        yield f"    {side:<8}{'  '.join(shown) or '-'}"


def _words(part: Part) -> str:
    words = [part[0].text]
    for before, piece in pairwise(part):
        words += ["...", piece.text] if piece.token > before.token + 1 else [piece.text]
    return " ".join(words)
