"""Comparing a trained model's answers with gold, and on the device and exported with the CPU's.

This runs as a process of its own, since a fault on a GPU spoils every later call in its process.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from negation_parsing.annotation import ROLES, TARGET, Sentence, Syntax
from negation_parsing.models import loading  # noqa: F401  (registers every kind)
from negation_parsing.models.archives.loading import load_model
from negation_parsing.models.export.writing import write_export
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.training.recipes.device_check import Check, torch_device
from negation_parsing.training.recipes.device_check.data import held_out

# The least F1 for each check. Rounding turns a few of a briefly trained model's close calls.
_LEAST_F1 = {"learning": 40, "fp32": 99, "mixed precision": 95, "export": 99, "int8 export": 85}
_EXPORTABLE = ("parser", "hybrid", "targets", "multitask", "thesis")


class Label(NamedTuple):
    """A word's role under a cue, or its relation to its head."""

    sentence: int
    role: str
    word: object
    head: object


def compare(kind: str, folder: Path, device: str) -> Iterator[Check]:
    gold = held_out(kind, folder)
    is_ud = kind == "ud"

    def load(place: str) -> Any:
        method = "parse" if is_ud else "annotate"
        return load_model(folder / kind / "model.tar.gz", place, method, method)

    def labels(model: Any) -> set[Label]:
        return _tree_labels(model.parse(gold)) if is_ud else _cue_labels(model.annotate(gold))

    on_cpu = load("cpu")
    expected = labels(on_cpu)
    right = _tree_labels([sentence.syntax for sentence in gold]) if is_ud else _cue_labels(gold)
    yield _check(kind, "learning", expected, right, "gold")
    on_device = load(device)
    yield _check(kind, "fp32", labels(on_device), expected)
    if not is_ud:
        on_device.mixed_precision = True
        yield _check(kind, "mixed precision", labels(on_device), expected)
    if kind in _EXPORTABLE:
        for name, int8 in ("export", "none"), ("int8 export", "all"):
            export = folder / kind / f"export_{int8}"
            export.mkdir()
            write_export(on_cpu, export, int8)
            yield _check(kind, name, labels(ExportedModel(export)), expected)


def _check(
    kind: str, name: str, predicted: set[Label], expected: set[Label], source: str = "the CPU's"
) -> Check:
    # Two models that find nothing do not count as agreeing.
    f1 = 200 * len(predicted & expected) / max(len(predicted) + len(expected), 1)
    detail = f"F1 {f1:.1f} against {source} {len(expected)} labels (needs {_LEAST_F1[name]})"
    return Check(kind, name, f1 >= _LEAST_F1[name], detail)


def _cue_labels(sentences: Sequence[Sentence]) -> set[Label]:
    return {
        Label(index, f"{phenomenon} {role}", piece, instance.cue)
        for index, sentence in enumerate(sentences)
        for phenomenon in sentence.annotated
        for instance in sentence.instances(phenomenon)
        for role in (*ROLES, TARGET)
        for piece in getattr(instance, role) or ()
    }


def _tree_labels(trees: Sequence[Syntax | None]) -> set[Label]:
    return {
        Label(index, relation, word, head)
        for index, tree in enumerate(trees)
        if tree
        for word, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True))
    }


def main(kind: str, folder: str, cuda_device: str, results: str) -> None:
    """A line for each check as it ends, so that a crash loses only the later ones."""
    with open(results, "w", encoding="utf-8", buffering=1) as stream:
        for check in compare(kind, Path(folder), torch_device(int(cuda_device))):
            print(json.dumps(check), file=stream)


if __name__ == "__main__":
    main(*sys.argv[1:])
