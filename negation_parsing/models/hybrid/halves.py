"""A transformer in two halves, so that a cue can be marked between them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import torch
from allennlp.common.checks import ConfigurationError

from negation_parsing.modules.word_encoder import TransformerWordEncoder, WordEncoder

# Bounds the memory of attention on a very long sentence.
_CELLS_PER_PASS = {"cpu": 1 << 21, "cuda": 1 << 23}


class Halves:
    """What the hybrid needs of an encoder. It holds no weights of its own.

    A batch is *packed*: the pieces of all its rows stand in one tensor, and `sizes` says how many
    each row has. A subclass serves the Hugging Face model types that it is registered for.
    """

    _by_model_type: ClassVar[dict[str, type["Halves"]]] = {}

    def __init__(self, encoder: TransformerWordEncoder, lower_layers: int | None) -> None:
        layers = encoder.transformer.config.num_hidden_layers
        self.split = layers // 2 if lower_layers is None else lower_layers
        if not 0 < self.split < layers:
            raise ConfigurationError(f"lower_layers must be from 1 to {layers - 1}")
        self.encoder = encoder

    @classmethod
    def register(cls, *model_types: str) -> Callable[[type["Halves"]], type["Halves"]]:
        def add(subclass: type["Halves"]) -> type["Halves"]:
            cls._by_model_type.update(dict.fromkeys(model_types, subclass))
            return subclass

        return add

    @classmethod
    def of(cls, encoder: WordEncoder, lower_layers: int | None) -> "Halves":
        if (
            not isinstance(encoder, TransformerWordEncoder)
            or encoder.transformer.config.model_type not in cls._by_model_type
        ):
            kinds = " or ".join(cls._by_model_type)
            raise ConfigurationError(f"the hybrid's encoder must be {kinds}")
        if encoder.mix or encoder.pooling != "mean":
            raise ConfigurationError("the hybrid needs layer_attention: false and pooling: mean")
        return cls._by_model_type[encoder.transformer.config.model_type](encoder, lower_layers)

    def lower(self, ids: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        """(pieces, dimension), from packed piece ids."""
        raise NotImplementedError

    def upper(self, vectors: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        """(pieces, dimension), from the lower half's vectors with marks added."""
        raise NotImplementedError

    def padded_halves(self) -> tuple[torch.nn.Module, torch.nn.Module]:
        """The two halves for export. Each takes a padded batch and its mask."""
        raise NotImplementedError


def is_piece(sizes: Sequence[int], device: Any) -> torch.Tensor:
    """(rows, longest row): where a padded batch holds a piece."""
    return (torch.arange(max(sizes)) < torch.tensor(sizes).unsqueeze(1)).to(device)


def passes(
    packed: torch.Tensor, sizes: Sequence[int]
) -> Iterator[tuple[torch.Tensor, Sequence[int]]]:
    """A packed batch, in parts whose attention fits in memory."""
    cells = _CELLS_PER_PASS.get(packed.device.type, _CELLS_PER_PASS["cpu"])
    rows = max(cells // max(sizes) ** 2, 1)
    parts = [sizes[first : first + rows] for first in range(0, len(sizes), rows)]
    return zip(packed.split(list(map(sum, parts))), parts, strict=True)
