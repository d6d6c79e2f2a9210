"""What a built model scores, for its card."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding.gate import read_gate
from negation_parsing.inference.annotator import Annotator, load
from negation_parsing.models.export.report import gate_counts
from negation_parsing.scoring import score
from negation_parsing.training.recipes.build import CONANDOYLE
from negation_parsing.training.recipes.label_file import Labels
from negation_parsing.training.recipes.labelled_data import MODEL_LABELS, Labelled
from negation_parsing.training.recipes.labelled_text import LabelledText
from negation_parsing.training.recipes.packaged_data import is_held_back
from negation_parsing.training.recipes.raw_text import RawSentence

_GATE_SENTENCES_PER_DOMAIN = 4000


def on_conandoyle(model: Annotator, split: str) -> dict[str, float]:
    """Score the model on a split, with the scorer of Sineva's thesis as it was published."""
    gold = read_corpus(f"{CONANDOYLE}#{split}").sentences
    predicted = list(model.annotate_sentences(gold))
    rows = score(gold, predicted, suite="extended", as_published=True).figures["scope_level_a"]
    return {name: round(row["f1"], 2) for name, row in rows.items() if isinstance(row, dict)}


def on_model_labelled(model: Annotator, labelled: Sequence[Labelled]) -> dict[str, Any]:
    """Score each phenomenon on the whole dev split, and negation on each domain of it."""
    dev = [example for example in labelled if example.is_dev]
    gold = [example.sentence for example in dev]
    pairs = list(zip(gold, model.annotate_sentences(gold), strict=True))
    by_domain = defaultdict(list)
    for example, pair in zip(dev, pairs, strict=True):
        by_domain[example.raw.domain].append(pair)
    return {
        "phenomena": {name: _cues_and_targets(pairs, name) for name in model.phenomena},
        "domains": {
            name: _cues_and_targets(by_domain[name], NEGATION) for name in sorted(by_domain)
        },
    }


def on_passages(model: Annotator, passages: Sequence[LabelledText]) -> dict[str, dict[str, float]]:
    """Compare the words in each phenomenon's targets, on the passages that were held back."""
    dev = list(filter(is_held_back, passages))
    documents = list(model(passage.text for passage in dev))
    scores = {}
    for name in model.phenomena:
        gold, predicted = (_target_words(side, name) for side in (dev, documents))
        scores[name] = {"words": len(gold), "f1": _f1(gold, predicted)}
    return scores


def _target_words(texts: Sequence[Any], name: str) -> set[tuple[int, int]]:
    """The number of each word's text, and the word's end."""
    return {
        (number, span.start + word.end())
        for number, text in enumerate(texts)
        for instance in text.annotation[name]
        for span in instance.target
        for word in re.finditer(r"\w+", span.text)
    }


def _cues_and_targets(pairs: Sequence[tuple[Sentence, Sentence]], name: str) -> dict[str, float]:
    """A cue counts if it is exact. Targets are compared word by word, whatever their cue."""
    cues, targets = [], []
    for side in zip(*pairs, strict=True):
        instances = [
            (number, instance)
            for number, sentence in enumerate(side)
            for instance in sentence.instances(name)
        ]
        cues.append({(number, instance.cue) for number, instance in instances})
        targets.append(
            {
                (number, piece.token)
                for number, instance in instances
                for piece in instance.target or ()
                if any(map(str.isalnum, piece.text))
            }
        )
    return {"cues": len(cues[0]), "cue_f1": _f1(*cues), "target_f1": _f1(*targets)}


def _f1(gold: set[Any], predicted: set[Any]) -> float:
    total = len(gold) + len(predicted)
    return round(200 * len(gold & predicted) / total, 1) if total else 0.0


def gate_by_domain(export: Path, text: Iterable[RawSentence]) -> dict[str, dict[str, int]]:
    """What the gate skips and keeps in each domain, on sentences that it has not learned from."""
    gate, ungated = read_gate(export), load(export, gate=False)
    assert gate
    by_domain = defaultdict(list)
    labelled = Labels.read(MODEL_LABELS).rows
    for raw in sorted(raw for raw in text if raw.is_held_out and raw.key not in labelled):
        by_domain[raw.domain].append(raw.tokenised())
    counts = {}
    for domain, sentences in sorted(by_domain.items()):
        predicted = list(ungated.annotate_sentences(sentences[:_GATE_SENTENCES_PER_DOMAIN]))
        negations = [answer.with_annotation({NEGATION: answer.negations}) for answer in predicted]
        negation_counts = gate_counts(gate, negations)
        counts[domain] = gate_counts(gate, predicted) | {
            "negations": negation_counts["instances"],
            "negations_kept": negation_counts["kept"],
        }
    return counts
