"""A transformer in two halves, so that a cue can be marked between them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

import torch
from allennlp.common.checks import ConfigurationError

from negation_parsing.modules.word_encoder import TransformerWordEncoder, WordEncoder

# As `lower_layers`, for a model whose upper half lies outside the encoder.
ALL_LAYERS = -1
# Bounds the memory of attention on a very long sentence.
_CELLS_PER_PASS = {"cpu": 1 << 21, "cuda": 1 << 23}


class Halves:
    """What the hybrid needs of an encoder. It holds no weights of its own.

    A batch is *packed*: the pieces of all its rows stand in one tensor, and `sizes` says how many
    each row has. A subclass serves the Hugging Face model types that it is registered for.
    """

    _by_model_type: ClassVar[dict[str, type["Halves"]]] = {}

    def __init__(self, encoder: TransformerWordEncoder, lower_layers: int | None) -> None:
        self.split = _split(encoder.transformer.config, lower_layers)
        self.encoder = encoder

    @classmethod
    def register(cls, *model_types: str) -> Callable[[type["Halves"]], type["Halves"]]:
        def add(subclass: type["Halves"]) -> type["Halves"]:
            cls._by_model_type.update(dict.fromkeys(model_types, subclass))
            return subclass

        return add

    @classmethod
    def of(cls, encoder: WordEncoder, lower_layers: int | None) -> "Halves":
        if not isinstance(encoder, TransformerWordEncoder):
            raise ConfigurationError("the hybrid's encoder must have the type transformer")
        config = encoder.transformer.config
        cls.check(config, lower_layers)
        if encoder.mix or encoder.pooling != "mean":
            raise ConfigurationError("the hybrid needs layer_attention: false and pooling: mean")
        if encoder.packing:
            raise ConfigurationError("the hybrid cannot use packing")
        return cls._by_model_type[config.model_type](encoder, lower_layers)

    @classmethod
    def check(cls, config: Any, lower_layers: int | None) -> None:
        """Refuse a transformer by its Hugging Face config alone, which needs no weights."""
        if config.model_type not in cls._by_model_type:
            raise ConfigurationError(
                f"the hybrid cannot use a {config.model_type} encoder; choose from "
                f"{', '.join(cls._by_model_type)}, or train the graph parser"
            )
        cls._by_model_type[config.model_type].check_variant(config)
        _split(config, lower_layers)

    @classmethod
    def check_variant(cls, config: Any) -> None:
        """Override this to refuse the variants of a model type that the subclass cannot run."""

    def lower(self, ids: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        """(pieces, dimension), from packed piece ids."""
        raise NotImplementedError

    def upper(self, vectors: torch.Tensor, sizes: Sequence[int]) -> torch.Tensor:
        """(pieces, dimension), from the lower half's vectors with marks added."""
        raise NotImplementedError

    def padded_halves(self) -> tuple[torch.nn.Module, torch.nn.Module]:
        """The two halves for export. Each takes a padded batch and its mask."""
        raise NotImplementedError


def _split(config: Any, lower_layers: int | None) -> int:
    layers = config.num_hidden_layers
    split = layers // 2 if lower_layers is None else lower_layers
    if split == ALL_LAYERS:
        return layers
    if not 0 < split < layers:
        raise ConfigurationError(f"lower_layers must be from 1 to {layers - 1}")
    return split


def is_piece(sizes: Sequence[int], device: Any) -> torch.Tensor:
    """(rows, longest row): where a padded batch holds a piece."""
    return (torch.arange(max(sizes)) < torch.tensor(sizes).unsqueeze(1)).to(device)


class Padding:
    """Where the pieces of a packed batch stand in a padded one, which attention needs."""

    def __init__(self, sizes: Sequence[int], device: torch.device) -> None:
        # Counting on a GPU would make it wait.
        real = is_piece(sizes, "cpu")
        self._places = real.flatten().nonzero().flatten().to(device)
        self.real = real.to(device)

    def pad(self, packed: torch.Tensor) -> torch.Tensor:
        zeros = packed.new_zeros(self.real.numel(), packed.size(1))
        return zeros.index_copy(0, self._places, packed).view(*self.real.shape, -1)

    def pack(self, padded: torch.Tensor) -> torch.Tensor:
        return padded.flatten(0, 1).index_select(0, self._places)


def passes(packed: torch.Tensor, sizes: Sequence[int]) -> Iterator[tuple[torch.Tensor, Padding]]:
    """A packed batch, in parts whose attention fits in memory."""
    cells = _CELLS_PER_PASS.get(packed.device.type, _CELLS_PER_PASS["cpu"])
    rows = max(cells // max(sizes) ** 2, 1)
    parts = [sizes[first : first + rows] for first in range(0, len(sizes), rows)]
    paddings = (Padding(part, packed.device) for part in parts)
    return zip(packed.split(list(map(sum, parts))), paddings, strict=True)


def attend(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    visible: torch.Tensor,
    head_size: int,
    dropout: float,
) -> torch.Tensor:
    """From (rows, heads, width, head size) to (rows, width, dimension)."""
    # On a CPU, products this small are slower in bfloat16.
    with torch.autocast(query.device.type, enabled=False):
        scores = query @ key.transpose(2, 3) * head_size**-0.5
        # Not infinity, since padding that sees no piece would then give NaN.
        weights = scores.masked_fill(~visible, torch.finfo(scores.dtype).min).softmax(3)
        context = torch.nn.functional.dropout(weights, dropout, training=dropout > 0) @ value
    return context.transpose(1, 2).flatten(2)
