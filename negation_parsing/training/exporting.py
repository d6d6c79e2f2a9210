"""A whole export of a trained model: its graphs, its gate and its checksums."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Sentence
from negation_parsing.decoding.gate import Gate, learn_gate, write_gate
from negation_parsing.errors import InputError
from negation_parsing.runtime.checksums import write_checksums
from negation_parsing.runtime.model import ExportedModel
from negation_parsing.training.pseudo_labels import answers

_BATCH_SIZE = 5000


def export(
    model: Any, folder: Path, gate_text: Sequence[Sentence] = (), gated: bool = True, **options: Any
) -> Gate | None:
    """Write the export, and return its gate if it has one. `options` are `write_export`'s.

    The gate has the cues of the training data, and those that the export finds in `gate_text`.
    """
    # These bring in torch.
    from negation_parsing.models.bilstm import BiLstm, storing
    from negation_parsing.models.export.writing import write_export

    if isinstance(model, BiLstm):
        if gate_text or options.get("trim_to"):
            raise InputError("a BiLSTM has no gate, and its vocabulary cannot be trimmed")
        storing.write_export(model, folder)
        return None
    write_export(model, folder, **options)
    gate = (gated and model.gate) or Gate()
    if gate_text:
        exported, starts = ExportedModel(folder), range(0, len(gate_text), _BATCH_SIZE)
        batches = (answers(exported, gate_text[start : start + _BATCH_SIZE]) for start in starts)
        gate |= learn_gate(
            filter(None, chain.from_iterable(batches)), model.phenomena, model.language
        )
    if gate.cues:
        write_gate(gate, folder)
    write_checksums(folder)
    return gate if gate.cues else None
