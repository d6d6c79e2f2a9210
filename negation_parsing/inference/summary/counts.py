"""The tally, a record at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS
from negation_parsing.documents.context import Context
from negation_parsing.documents.coverage import Range
from negation_parsing.documents.document import Document
from negation_parsing.documents.entities import keys_with_flags, read_entities
from negation_parsing.documents.labels import flags_of, lists_reviewed
from negation_parsing.documents.records import UNREAD_KEY, instances_under, key_like, read_instances
from negation_parsing.documents.status import Flagger
from negation_parsing.errors import InputError
from negation_parsing.inference.summary.phrases import denies_only_its_stem, folded, phrases_of
from negation_parsing.inference.summary.rows import MOST_EXAMPLES, Example, Row, place_of
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH

FORMAT_VERSION = 1
ROWS = 20

# A phrase, its cue if it has the flag, and where it lies.
_Mention = tuple[str, str | None, Range]


class PhraseCount(NamedTuple):
    """`mentions` have the flag, and lie in `texts`. Only an entity has `all_mentions`."""

    phrase: str
    mentions: int
    texts: int
    cue: str
    all_mentions: int | None = None


class Summary:
    """`flag` is one of a `Status`, or a phenomenon. `entities` is the key of their lists."""

    def __init__(
        self,
        flag: str,
        entities: str | None = None,
        language: Language = ENGLISH,
        keeps_examples: bool = False,
        counts_stems: bool = False,
    ) -> None:
        self.language = language
        self._keeps_examples, self._counts_stems = keeps_examples, counts_stems
        self._examples: dict[str, list[Example]] = defaultdict(list)
        self.phenomenon = FLAGS.get(flag, flag)
        self.flag = {name: flag for flag, name in FLAGS.items()}.get(flag, flag)
        if entities and self.flag not in FLAGS:
            raise InputError(f"entities have no flag {flag!r}; choose from {', '.join(FLAGS)}")
        self.entities = entities
        self.texts = self.flagged_texts = self._unread = 0
        self._mentions: Counter[str] = Counter()
        self._all_mentions: Counter[str] = Counter()
        self._texts: Counter[str] = Counter()
        self._cues: dict[str, Counter[str]] = defaultdict(Counter)

    def can_count(self, record: Mapping[str, Any]) -> bool:
        """Whether the record is annotated for the phenomenon."""
        has_instances = instances_under(record, self.phenomenon) is not None
        has_flags = self.entities and key_like(self.entities, record) in keys_with_flags(
            record, lambda entity: self.flag in flags_of(entity) or lists_reviewed(entity)
        )
        return bool(has_instances or has_flags) and isinstance(record.get("text"), str)

    def add(self, record: Mapping[str, Any], optional_keys: Collection[str] = ()) -> None:
        """A record that raises `InputError` changes nothing."""
        mentions = list(
            self._entities(record, optional_keys) if self.entities else self._phrases(record)
        )
        if record.get(UNREAD_KEY) and all(cue is None for _, cue, _ in mentions):
            self._unread += 1
            return
        flagged = [(phrase, cue, span) for phrase, cue, span in mentions if cue is not None]
        self.texts += 1
        self.flagged_texts += bool(flagged)
        self._all_mentions.update(phrase for phrase, _, _ in mentions)
        self._texts.update({phrase for phrase, _, _ in flagged})
        for phrase, cue, span in flagged:
            self._mentions[phrase] += 1
            self._cues[phrase][cue] += 1
            if self._keeps_examples and self._mentions[phrase] <= MOST_EXAMPLES:
                context = Context.of(record["text"], *span)
                self._examples[phrase].append(
                    Example(place_of(record, self.texts + self._unread), cue, context)
                )

    def add_answer(self, document: Document) -> None:
        self.add(document.to_json())

    @property
    def header(self) -> tuple[str, ...]:
        if self.entities:
            return "entity", self.flag, "all mentions", "texts", "commonest cue"
        return "phrase", "mentions", "texts", "commonest cue"

    def rows(self, count: int | None) -> list[Row]:
        rows = []
        for phrase, mentions, texts, cue, of_all in self.top(count):
            cells = [phrase, mentions, *filter(None, [of_all]), texts, cue]
            bars = {"flagged": mentions, "unflagged": (of_all or mentions) - mentions}
            caption = f"{mentions:,} of {of_all:,}" if of_all else f"{mentions:,}"
            rows.append(Row(cells, bars, caption, self._examples[phrase]))  # type: ignore[arg-type]
        return rows

    def top(self, count: int | None) -> list[PhraseCount]:
        ranked = sorted(self._mentions.items(), key=lambda item: (-item[1], item[0]))
        return [
            PhraseCount(
                phrase,
                mentions,
                self._texts[phrase],
                self._cues[phrase].most_common(1)[0][0],
                self._all_mentions[phrase] if self.entities else None,
            )
            for phrase, mentions in ranked[: count or ROWS]
        ]

    @property
    def title(self) -> str:
        wording = "about another person" if self.flag == "other_person" else self.flag
        return f"Most often {wording}"

    @property
    def totals(self) -> str:
        return (
            f"Mentions: {self._mentions.total():,}, in {self.flagged_texts:,} of {self.texts:,} "
            f"texts. Different {'entities' if self.entities else 'phrases'}: "
            f"{len(self._mentions):,}."
        ) + (f" Other texts, which were not read: {self._unread:,}." if self._unread else "")

    def to_json(self, count: int | None) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "flag": self.flag,
            "texts": self.texts,
            "flagged_texts": self.flagged_texts,
            **({"unread_texts": self._unread} if self._unread else {}),
            "mentions": self._mentions.total(),
            "phrases": len(self._mentions),
            "top": [row._asdict() for row in self.top(count)],
        }

    def _phrases(self, record: Mapping[str, Any]) -> Iterator[_Mention]:
        for instance in read_instances(record, record["text"])[self.phenomenon]:
            if self._counts_stems or not denies_only_its_stem(instance):
                spans = instance.target or instance.event or instance.scope
                for phrase in phrases_of(instance, record["text"], self.language):
                    cue = _cue(span.text for span in instance.cue)
                    yield phrase, cue, (spans[0].start, spans[-1].end)

    def _entities(
        self, record: Mapping[str, Any], optional_keys: Collection[str]
    ) -> Iterator[_Mention]:
        """Each entity, with its cue if it has the flag. A flag that it stores comes first."""
        assert self.entities
        text = record["text"]
        instances = read_instances(record, text).get(self.phenomenon, ())
        has_targets = any(instance.target is not None for instance in instances)
        flagger = Flagger(text, {self.phenomenon: instances}, has_targets)
        for start, end, fields in read_entities(record, self.entities, text, optional_keys)[1]:
            evidence = flagger.evidence(self.phenomenon, [(start, end)])
            is_flagged = flags_of(fields).get(self.flag, bool(evidence))
            cue = _cue(span.text for instance in evidence[:1] for span in instance.cue)
            phrase = folded(text[start:end]) or text[start:end]
            yield phrase, cue if is_flagged else None, (start, end)


def _cue(words: Iterable[str]) -> str:
    return " ".join(" ".join(words).lower().replace("’", "'").split())
