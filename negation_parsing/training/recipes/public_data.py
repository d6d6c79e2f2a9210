"""Chia's negated entities and PHEE's speculated and negated events, as cues with targets.

Both mark only the cues that bear on their own entities, so a sentence may have others.
"""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from negation_parsing.annotation import NEGATION, SPECULATION, Negation, Sentence, Source, Span
from negation_parsing.common.files import read_text, split_lines
from negation_parsing.documents.spans import attach_spans
from negation_parsing.text import sentences_of

CHIA_FILE = "chia_assertion/data/chia/chia_without_scope_balanced.csv"
PHEE_FILE = "phee/data/json/train.json"
_PHEE_ATTRIBUTES = {"Negated": NEGATION, "Speculated": SPECULATION}

# The targets of each cue of a sentence.
Targets = dict[tuple[Span, ...], list[Span]]


def read_chia(data: Path) -> Iterator[Sentence]:
    by_text: dict[str, Targets] = defaultdict(lambda: defaultdict(list))
    with_gaps = set()
    for row in csv.DictReader(io.StringIO(read_text(data / CHIA_FILE))):
        if row["label"] == "N":
            text = row["sentence"]
            cue, concept = _chia_span(row, "cue"), _chia_span(row, "concept")
            if cue and concept:
                by_text[text][cue,].append(concept)
            else:
                with_gaps.add(text)
    for text, targets in by_text.items():
        if text not in with_gaps:
            yield _sentence(text, NEGATION, targets)


def _chia_span(row: Mapping[str, str], column: str) -> Span | None:
    """None if it is discontinuous, or if its offsets miss its words."""
    if not (row[f"{column}_start"].isdecimal() and row[f"{column}_end"].isdecimal()):
        return None
    start, end = int(row[f"{column}_start"]), int(row[f"{column}_end"])
    return Span(start, end, row[column]) if row["sentence"][start:end] == row[column] else None


def read_phee(data: Path) -> Iterator[Sentence]:
    """What is in doubt or denied is that a drug had an effect, so the target is the trigger."""
    for line in filter(str.strip, split_lines(read_text(data / PHEE_FILE))):
        record = json.loads(line)
        events = [event for annotation in record["annotations"] for event in annotation["events"]]
        for attribute, phenomenon in _PHEE_ATTRIBUTES.items():
            targets: Targets = defaultdict(list)
            for event in events:
                if event.get(attribute, {}).get("text") and event[attribute]["value"]:
                    targets[_phee_spans(event[attribute])] += _phee_spans(event["Trigger"])
            if targets:
                yield _sentence(record["context"], phenomenon, targets)


def _phee_spans(mention: Mapping[str, Any]) -> tuple[Span, ...]:
    parts = zip(mention["start"][0], mention["text"][0], strict=True)
    return tuple(Span(start, start + len(text), text) for start, text in parts)


def _sentence(text: str, phenomenon: str, targets: Targets) -> Sentence:
    instances = [Negation(cue, target=tuple(targets[cue])) for cue in sorted(targets)]
    unlabelled = list(sentences_of(Source(text), split=False))
    return attach_spans(unlabelled, {phenomenon: instances})[0]
