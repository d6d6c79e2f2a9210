"""Documents as one page, on which a reviewer corrects their entities' flags and saves labels."""

import json
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import PurePath
from typing import Any

from negation_parsing.annotation import FLAG_OF, FLAGS
from negation_parsing.documents import labels
from negation_parsing.documents.document import Document, Entity
from negation_parsing.documents.records import Record, dump_record
from negation_parsing.documents.verdicts import VERDICT_OF_FLAG, VERDICTS, stored_findings
from negation_parsing.reports.flags import entity_label
from negation_parsing.reports.markup import asset, escape, page_head, printable

_SCRIPTS = ("search.js", "address.js", "labels.js", "review.js")
# The page writes these anew for each entity that it saves.
_REWRITTEN = (*FLAGS, labels.REVIEWED, labels.CORRECTED, labels.PREDICTED)


def review_html(documents: Iterable[Document], name: str) -> Iterator[str]:
    """The page, piece by piece. The documents' entities lie in their fields, and are used up."""
    script, path = "".join(map(asset, _SCRIPTS)), PurePath(name)
    yield page_head(path.name, asset("page.css") + asset("review.css"), script)
    yield f"<body>{asset('review.html').format(name=escape(path.name))}"
    yield '<script type="application/json" id="documents">['
    digest = sha256()
    for number, document in enumerate(documents, 1):
        encoded = _as_data(_document_data(document, number))
        digest.update(encoded.encode())
        yield f"{',' * (number > 1)}\n{encoded}"
    settings = {
        "key": digest.hexdigest(),
        "file": f"{path.name.partition('.')[0].removesuffix('-labels')}-labels.jsonl",
        "flags": list(FLAGS),
        "verdictOfFlag": VERDICT_OF_FLAG,
        "verdicts": VERDICTS,
    }
    yield f']</script><script type="application/json" id="settings">{_as_data(settings)}</script>'
    yield f"<script>{script}</script></body></html>\n"


def _as_data(value: Any) -> str:
    """JSON in ASCII, in which nothing can end its script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _document_data(document: Document, number: int) -> Record:
    identifier = document.fields.get("id")
    findings = stored_findings(document.fields)
    concepts = {id(mention): name for name in findings for mention in findings[name]["mentions"]}
    data = {
        "name": printable(str(identifier)) if isinstance(identifier, str | int) else str(number),
        "text": printable(document.text),
        "unread": document.unread_because,
        "marks": list(_marks(document)),
        "entities": [
            _entity_data(each, concepts.get(id(each.fields))) for each in document.entities
        ],
    }
    return data | {"saved": _saved_pieces(document, findings)}


def _marks(document: Document) -> Iterator[tuple[int, int, str, str]]:
    for name, instances in document.annotation.items():
        for instance in instances:
            reach = instance.scope if instance.target is None else instance.target
            for role, spans in ("cue", instance.cue), ("target", reach):
                yield from ((span.start, span.end, role, FLAG_OF.get(name, name)) for span in spans)


def _entity_data(entity: Entity, concept: str | None) -> Record:
    start, end, fields = entity
    is_answer = labels.is_our_answer(fields)
    cues = fields["cues"] if is_answer else {}
    scores = fields["scores"] if is_answer and isinstance(fields.get("scores"), dict) else {}
    if is_answer or labels.lists_reviewed(fields):
        reviewed = labels.checked_flags(fields)
    else:
        # Under our own names, flags are labels. Under medspaCy's, they are its predictions.
        reviewed = [flag for flag in labels.flags_of(fields) if flag in fields]
    predicted = labels.predictions_of(fields)
    if not is_answer:
        stored = fields.get(labels.PREDICTED) or ()
        predicted = {f: predicted[f] for f in predicted if f in stored or f not in reviewed}
    return {
        "start": start,
        "end": end,
        "label": printable(concept or entity_label(fields)),
        "isMention": concept is not None,
        "flags": labels.flags_of(fields),
        "isAnswer": is_answer,
        "predicted": predicted,
        "reviewed": reviewed,
        "scores": {flag: scores[flag] for flag in FLAGS if type(scores.get(flag)) in (int, float)},
        "cues": {flag: list(_offsets(cues.get(flag))) for flag in FLAGS},
    }


def _offsets(spans: Any) -> Iterator[tuple[int, int]]:
    for span in spans if isinstance(spans, list) else ():
        if isinstance(span, dict) and type(span.get("start")) is type(span.get("end")) is int:
            yield span["start"], span["end"]


def _saved_pieces(document: Document, findings: Mapping[str, Record]) -> list[Any]:
    """The record's line of JSON, cut where the page fills something in.

    A number stands for that entity's flags, and a list of numbers for those entities' verdict. The
    rest stays text, since JavaScript would round a long id.
    """
    slot = secrets.token_hex()
    numbers = {id(entity.fields): number for number, entity in enumerate(document.entities)}
    for finding in findings.values():
        mentions = [numbers[id(each)] for each in finding["mentions"] if id(each) in numbers]
        if mentions:
            finding["verdict"] = slot + json.dumps(mentions)
            for mention in finding["mentions"]:
                mention.pop("verdict", None)
    for number, (_, _, fields) in enumerate(document.entities):
        for key in _REWRITTEN:
            fields.pop(key, None)
        fields[f"{slot}{number}"] = None
    line = dump_record({**document.fields, "text": document.text})
    pieces = re.split(rf'"{slot}(\d+|\[[\d, ]+\])"(?:: null)?', line)
    return [json.loads(piece) if place % 2 else piece for place, piece in enumerate(pieces)]
