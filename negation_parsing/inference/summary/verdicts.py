"""How many texts have each verdict for each concept."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from negation_parsing.annotation import NEGATION
from negation_parsing.documents.context import Context
from negation_parsing.documents.document import Document
from negation_parsing.documents.records import instances_under
from negation_parsing.documents.terms import Terms
from negation_parsing.documents.verdicts import FINDINGS, PRESENT, UNMENTIONED, UNREAD, VERDICTS
from negation_parsing.inference.findings import with_findings
from negation_parsing.inference.summary.counts import FORMAT_VERSION
from negation_parsing.inference.summary.rows import MOST_EXAMPLES, Example, Row, place_of
from negation_parsing.text.language import Language
from negation_parsing.text.segmentation import Segmentation

_OF_MENTIONS = [verdict for verdict in VERDICTS if verdict not in (UNMENTIONED, UNREAD)]


class VerdictSummary:
    phenomenon = NEGATION
    title = "Verdicts"

    def __init__(self, terms: Terms, language: Language, keeps_examples: bool = False) -> None:
        self._terms, self.language, self._keeps_examples = terms, language, keeps_examples
        self._texts = self._unread = 0
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._examples: dict[str, list[Example]] = defaultdict(list)

    def can_count(self, record: Mapping[str, Any]) -> bool:
        is_annotated = instances_under(record, NEGATION) is not None
        return is_annotated and isinstance(record.get("text"), str)

    def add(self, record: Mapping[str, Any], optional_keys: Collection[str] = ()) -> None:
        # Verdicts need no tokens.
        bare = Document(record["text"], Segmentation.of([]), fields=record, language=self.language)
        self.add_answer(with_findings(bare.with_stored_annotation(), self._terms))

    def add_answer(self, document: Document) -> None:
        self._texts += 1
        if document.unread_because:
            self._unread += 1
            return
        for concept, finding in document.fields[FINDINGS].items():
            if (verdict := finding["verdict"]) in _OF_MENTIONS:
                self._counts[concept][verdict] += 1
                if self._keeps_examples and self._counts[concept][verdict] <= MOST_EXAMPLES:
                    mention = next(m for m in finding["mentions"] if m["verdict"] == verdict)
                    context = Context.of(document.text, mention["start"], mention["end"])
                    place = place_of(document.fields, self._texts)
                    self._examples[concept].append(Example(place, verdict, context))

    @property
    def totals(self) -> str:
        return (
            f"Texts: {self._texts:,}. Concepts mentioned: {len(self._counts):,} of "
            f"{len(self._terms.synonyms):,}."
        )

    @property
    def header(self) -> list[str]:
        return ["concept", *_OF_MENTIONS, UNMENTIONED, *[UNREAD] * bool(self._unread)]

    def rows(self, count: int | None) -> list[Row]:
        return [
            Row(
                [concept, *(counts[verdict] for verdict in self.header[1:])],
                {verdict: counts[verdict] for verdict in _OF_MENTIONS},
                f"{counts[PRESENT]:,} present",
                sorted(self._examples.get(concept, ()), key=lambda each: VERDICTS.index(each.kind)),
            )
            for concept, counts in self._top(count).items()
        ]

    def to_json(self, count: int | None) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "texts": self._texts,
            "concepts": self._top(count),
        }

    def _top(self, count: int | None) -> dict[str, dict[str, int]]:
        """All concepts in the list's order; or, with a count or a long list, the most mentioned."""
        concepts = list(self._terms.synonyms)
        if count or self._terms.is_long:
            concepts = sorted(self._counts, key=lambda concept: -self._counts[concept].total())
        top = {}
        for concept in concepts[:count]:
            counts = self._counts.get(concept, Counter())
            others = {
                UNMENTIONED: self._texts - self._unread - counts.total(),
                UNREAD: self._unread,
            }
            top[concept] = {verdict: counts[verdict] for verdict in _OF_MENTIONS} | others
        return top
