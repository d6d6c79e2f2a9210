"""Several sentences in each row of a transformer's input, so that little of it is padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

# These take a mask for each pair of pieces, and each piece's position.
PACKABLE_TYPES = ("bert", "roberta", "xlm-roberta")
_NO_SENTENCE = -1


@dataclass(frozen=True)
class Packed:
    """`places` has the row and the first column of each sentence."""

    ids: torch.Tensor
    positions: torch.Tensor
    mask: torch.Tensor
    places: list[tuple[int, int]]


def pack(sentences: Sequence[Sequence[int]], padding: int, config: Any) -> Packed:
    """Rows as wide as the longest sentence, in which a piece attends to its own sentence alone."""
    # RoBERTa counts positions from the one after its padding token's id.
    first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
    lengths = [len(pieces) for pieces in sentences]
    places = _first_fit(lengths)
    shape = (1 + max(row for row, _ in places), max(lengths))
    ids = torch.full(shape, padding)
    positions = torch.zeros(shape, dtype=torch.long)
    owners = torch.full(shape, _NO_SENTENCE)
    for index, (pieces, (row, start)) in enumerate(zip(sentences, places, strict=True)):
        columns = slice(start, start + len(pieces))
        ids[row, columns] = torch.tensor(pieces)
        positions[row, columns] = torch.arange(len(pieces))
        owners[row, columns] = index
    same_sentence = owners.unsqueeze(2) == owners.unsqueeze(1)
    return Packed(ids, first_position + positions, same_sentence.long(), places)


def _first_fit(lengths: list[int]) -> list[tuple[int, int]]:
    """Each sentence, from the longest down, goes into the first row that has room for it."""
    width = max(lengths)
    filled = [0] * len(lengths)
    places = {}
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        row = next(row for row, used in enumerate(filled) if used + lengths[index] <= width)
        places[index] = (row, filled[row])
        filled[row] += lengths[index]
    return [places[index] for index in range(len(lengths))]
