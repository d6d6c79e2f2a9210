"""Files of labelled entities, and a system's answers for the same entities."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from negation_parsing.annotation import FLAGS
from negation_parsing.documents import labels
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.entities import read_entities
from negation_parsing.documents.input_record import InputRecord
from negation_parsing.documents.records import ERROR, UNREAD_KEY
from negation_parsing.errors import InputError
from negation_parsing.inference.listing import list_inputs, records_of
from negation_parsing.inference.model_interface import DocumentModel
from negation_parsing.inference.tables.csv_writing import is_our_header
from negation_parsing.inference.tables.reading import Reading
from negation_parsing.scoring.flags import Judged
from negation_parsing.text.language import Language

Note = Callable[[str], None]


class LabelledDocument(NamedTuple):
    """`labels` has those of each of the document's entities. Some may have none."""

    document: Document
    labels: list[dict[str, bool]]
    location: str


def read_labels(
    names: Sequence[str], key: str, reading: Reading, language: Language, note: Note
) -> list[LabelledDocument]:
    """The records that have a label, of which there must be one."""
    labelled, unchecked = [], 0
    for name in names:
        documents = list(_documents([name], key, reading, language))
        entities = [entity.fields for document, _ in documents for entity in document.entities]
        in_review = any(map(labels.lists_reviewed, entities))
        unchecked += 0 if in_review else sum(map(labels.is_our_answer, entities))
        for document, location in documents:
            given = [labels.labels_of(entity.fields, in_review) for entity in document.entities]
            if any(given):
                to_read = replace(document, unread_because=None)
                labelled.append(LabelledDocument(to_read, given, location))
    if not labelled:
        raise InputError(
            f'no entity under "{key}" has a label, such as "negated": true, or was reviewed',
            names[0],
        )
    if unchecked:
        note("these are a model's answers, and none is marked as reviewed, so all count as labels")
    return labelled


def judge_model(
    model: DocumentModel, labelled: Sequence[LabelledDocument], note: Note
) -> list[list[Judged]]:
    texts = []
    unread: Counter[str] = Counter()
    answers = model.annotate_documents(each.document for each in labelled)
    for (document, given, location), answer in zip(labelled, answers, strict=True):
        if isinstance(answer, InputError):
            raise answer.at(location)
        unread.update(filter(None, [answer.unread_because]))
        statuses = [answer.status(start, end) for start, end, _ in document.entities]
        texts.append(
            [
                Judged(own, {flag: getattr(status, flag) for flag in status.scores}, status.scores)
                for own, status in zip(given, statuses, strict=True)
            ]
        )
    _note_unread(unread, note)
    return texts


def _note_unread(reasons: Counter[str], note: Note) -> None:
    for reason, count in reasons.items():
        note(f"the flags of {count:,} of the texts count as false, since {reason}")


def judge_file(
    name: str, key: str, reading: Reading, labelled: Sequence[LabelledDocument], note: Note
) -> list[list[Judged]]:
    """The answers are matched to the labels by their text, and may be in any order."""
    by_text: dict[str, deque[Document]] = defaultdict(deque)
    for document, _ in _documents([name], key, reading, labelled[0].document.language):
        by_text[document.text].append(document)
    texts, unmatched = [], 0
    unread: Counter[str] = Counter()
    for document, given, location in labelled:
        answers = by_text.get(document.text)
        if not answers:
            raise InputError(f"{name} has no answer for exactly this text", location)
        # The same text may come again with other entities.
        spans = {entity[:2] for entity in document.entities}
        answer = next((each for each in answers if spans <= {e[:2] for e in each.entities}), None)
        answer = answer or answers[0]
        if len(answers) > 1:
            answers.remove(answer)
        unread.update(filter(None, [answer.unread_because]))
        found = list(_counterparts(document.entities, answer.entities))
        unmatched += sum(bool(own) and not fields for own, fields in zip(given, found, strict=True))
        texts.append(list(map(_judged, given, found)))
    _note_unread(unread, note)
    if not any(judged.flags for text in texts for judged in text):
        raise InputError(f'no entity under "{key}" has a flag where the labels have one', name)
    if unmatched:
        note(f"{name} lacks {unmatched:,} of the labelled entities, whose flags count as false")
    return texts


def _documents(
    names: Sequence[str], key: str, reading: Reading, language: Language
) -> Iterator[tuple[Document, str]]:
    for record in records_of(list_inputs(names, reading.note), reading):
        try:
            if record.has_header and is_our_header([*record.fields]):
                raise InputError("annotate's CSV cannot be read back; give its JSON Lines")
            yield _with_entities(record, key, reading, language), record.location
        except InputError as error:
            # A bad record that annotate wrote has been reported before.
            if not isinstance(record.fields.get(ERROR), str):
                raise error.at(record.location) from None


def _with_entities(record: InputRecord, key: str, reading: Reading, language: Language) -> Document:
    document = record.document(language, reading.column)
    _, entities = read_entities(document.fields, key, document.text, record.optional_keys)
    labels.check_flags(entity.fields for entity in entities)
    reason = document.fields.get(UNREAD_KEY)
    unread_because = reason if isinstance(reason, str) else None
    return replace(document, fields={}, entities=entities, unread_because=unread_because)


def _counterparts(wanted: Iterable[Entity], given: Sequence[Entity]) -> Iterator[dict[str, Any]]:
    """At the same offsets or, since spaCy widens a span to its tokens, the most overlapping."""
    exact = {entity[:2]: entity.fields for entity in given}
    for start, end, _ in wanted:
        if (start, end) in exact:
            yield exact[start, end]
        else:
            overlaps = [min(end, other.end) - max(start, other.start) for other in given]
            most = max(overlaps, default=0)
            yield given[overlaps.index(most)].fields if most > 0 else {}


def _judged(given: dict[str, bool], answer: dict[str, Any]) -> Judged:
    scores = answer.get("scores") if isinstance(answer.get("scores"), dict) else None
    known = {
        flag: scores[flag] for flag in FLAGS if scores and type(scores.get(flag)) in (int, float)
    }
    return Judged(given, labels.predictions_of(answer), known)
