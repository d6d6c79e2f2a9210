"""What exporting changes, on a labelled corpus."""

from collections.abc import Sequence
from typing import Any

from negation_parsing.annotation import NEGATION, Sentence
from negation_parsing.decoding.gate import Gate
from negation_parsing.scoring import thesis
from negation_parsing.scoring.figures import add_up


def f1_columns(
    gold: Sequence[Sentence], system: Sequence[Sentence], phenomenon: str = NEGATION
) -> dict[str, float]:
    pairs = zip(gold, system, strict=True)
    counts = [
        thesis.sentence_counts(a.instances(phenomenon), b.instances(phenomenon)) for a, b in pairs
    ]
    return thesis.columns(add_up(counts))


def agreement(first: Sequence[Sentence], second: Sequence[Sentence]) -> dict[str, int]:
    """Of the sentences in which either finds anything, how many have the same answer."""
    pairs = zip(first, second, strict=True)
    same = [a == b for a, b in pairs if a.all_instances or b.all_instances]
    return {"sentences": len(same), "same": sum(same)}


def gate_counts(gate: Gate, predictions: Sequence[Sentence]) -> dict[str, int]:
    """`predictions` are a model's without the gate."""
    admitted = [sentence for sentence in predictions if gate.admits(sentence.tokens)]
    total = sum(len(sentence.all_instances) for sentence in predictions)
    kept = sum(len(sentence.all_instances) for sentence in admitted)
    skipped = len(predictions) - len(admitted)
    return {"sentences": len(predictions), "skipped": skipped, "instances": total, "kept": kept}


def compare(
    gold: Sequence[Sentence],
    archive: Sequence[Sentence],
    export: Sequence[Sentence],
    phenomena: Sequence[str],
    gate: Gate | None,
) -> dict[str, Any]:
    scores = {}
    for name in phenomena:
        labelled = [index for index, sentence in enumerate(gold) if name in sentence.annotated]
        if labelled:
            right, before, after = ([side[i] for i in labelled] for side in (gold, archive, export))
            scores[name] = {
                "archive": f1_columns(right, before, name),
                "export": f1_columns(right, after, name),
            }
    return {
        "scores": scores,
        "agreement": agreement(archive, export),
        "gate": gate and gate_counts(gate, archive),
    }


def as_text(report: dict[str, Any]) -> str:
    lines = []
    for name, scores in report["scores"].items():
        lines.append(f"{name:<18}{'archive':>9}{'export':>9}{'change':>9}")
        for column, before in scores["archive"].items():
            after = scores["export"][column]
            lines.append(f"{column:<18}{before:>9.2f}{after:>9.2f}{after - before:>+9.2f}")
    lines.append(
        "The answer is the same for {same} of the {sentences} sentences in which either finds "
        "anything.".format_map(report["agreement"])
    )
    if report["gate"]:
        lines.append(
            "The gate skips {skipped} of {sentences} sentences, and keeps {kept} of the archive's "
            "{instances} instances.".format_map(report["gate"])
        )
    return "\n".join(lines)
