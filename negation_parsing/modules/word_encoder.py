"""From words to one vector a word."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch.nn.utils.rnn import pad_sequence

from negation_parsing.dataset_readers.boundary import without_traceback
from negation_parsing.modules import pretrained
from negation_parsing.modules.layer_attention import LayerAttention
from negation_parsing.modules.packing import PACKABLE_TYPES, pack
from negation_parsing.text.batching import group_by_length
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.windows import Framing, Row

# Bounds the memory that a very long sentence takes.
_PIECES_PER_PASS = 8192
# On a CPU, another pass is cheaper than this much padding.
_CPU_PADDING_PER_PASS = 192
_DROPOUT_NAMES = {
    "hidden": ("hidden_dropout_prob", "dropout", "embedding_dropout", "mlp_dropout"),
    "attention": ("attention_probs_dropout_prob", "attention_dropout"),
}
# Their attention fills a half-precision tensor with a number that only fp32 can hold.
_FULL_PRECISION_TYPES = ("deberta",)

ConfigCheck = Callable[[Any], None]
"""Raises an error if a model cannot use the transformer that has this Hugging Face config."""


class WordEncoder(torch.nn.Module, Registrable):
    """Maps a batch of token lists to vectors of shape (sentences, words, output dimension)."""

    default_implementation = "transformer"
    # The model sets this to its reader's.
    language: Language = ENGLISH

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def save_bundle(self, folder: Path) -> None:
        """Write what, besides its weights, the encoder needs in order to be built offline."""

    @classmethod
    def bundled_settings(cls, folder: Path) -> dict[str, Any]:
        """The constructor arguments that build the encoder from a saved bundle."""
        return {}


@WordEncoder.register("transformer")
class TransformerWordEncoder(WordEncoder):
    """Any Hugging Face encoder that has a fast tokenizer.

    # Parameters

    model_name : a name on the hub, or a folder.
    pooling : a word's vector is the `mean` of its pieces', or its `first` piece's.
    layer_attention : mix all layers, rather than use the last.
    layer_dropout : the chance that a layer is left out of the mix.
    token_masking : the chance that a word is replaced by the mask token in training.
    hidden_dropout, attention_dropout : replace the pretrained model's own rates.
    output_dropout : dropout on the word vectors.
    max_pieces : the size of a window, special tokens included; at most the model's own limit.
    load_weights : if false, start from random weights.
    lower_case : whether a WordPiece tokenizer lower-cases. By default it does as its files say,
        and if they are silent, it keeps the case if its vocabulary has capitals.
    check_config : given by the model, never by a config.
    packing : in training, put several sentences in each row, where they cannot see each other.
        It spares the padding of batches that are not sorted by length. BERT and RoBERTa allow it.
    """

    def __init__(
        self,
        model_name: str,
        pooling: str = "mean",
        layer_attention: bool = True,
        layer_dropout: float = 0.1,
        token_masking: float = 0.0,
        hidden_dropout: float = None,  # type: ignore[assignment]
        attention_dropout: float = None,  # type: ignore[assignment]
        output_dropout: float = 0.1,
        max_pieces: int = 512,
        load_weights: bool = True,
        lower_case: bool = None,  # type: ignore[assignment]
        check_config: Any = None,
        packing: bool = False,
    ) -> None:
        super().__init__()
        if pooling not in ("mean", "first"):
            raise ConfigurationError(f"pooling must be mean or first, not {pooling!r}")
        dropouts = {
            name: rate
            for kind, rate in (("hidden", hidden_dropout), ("attention", attention_dropout))
            for name in _DROPOUT_NAMES[kind]
            if rate is not None
        }
        with without_traceback():
            folder = pretrained.fetch_without_weights(model_name)
            config = pretrained.load_config(folder)
            if check_config:
                check_config(config)
            if packing and config.model_type not in PACKABLE_TYPES:
                raise ConfigurationError(
                    f"packing needs a BERT or RoBERTa encoder, not {config.model_type}"
                )
            self.tokenizer = pretrained.load_tokenizer(folder, lower_case)
            if load_weights:
                folder = pretrained.fetch(model_name)
        self.transformer = pretrained.load_transformer(folder, load_weights, dropouts)
        self.mix = (
            LayerAttention(config.num_hidden_layers, layer_dropout) if layer_attention else None
        )
        self.dropout = torch.nn.Dropout(output_dropout)
        self.pooling = pooling
        self.packing = packing
        self._token_masking = token_masking
        if token_masking and self.tokenizer.mask_token_id is None:
            raise ConfigurationError(f"token_masking needs a mask token, and {model_name} has none")

        framed = self.tokenizer("a", return_special_tokens_mask=True)
        special = framed["special_tokens_mask"]
        # RoBERTa's first two positions are reserved.
        positions = getattr(config, "max_position_embeddings", max_pieces + 2) - 2
        self.framing = Framing(
            opening=framed["input_ids"][: special.index(0)],
            closing=framed["input_ids"][len(special) - special[::-1].index(0) :],
            window=min(max_pieces, positions) - sum(special),
            padding=self.tokenizer.pad_token_id or 0,
            unknown=self.tokenizer.unk_token_id or 0,
        )
        if self.framing.window < 1:
            raise ConfigurationError("max_pieces leaves no room beside the special tokens")

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    def save_bundle(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(str(folder))
        self.transformer.config.save_pretrained(str(folder))

    @classmethod
    def bundled_settings(cls, folder: Path) -> dict[str, Any]:
        return {"model_name": str(folder), "load_weights": False}

    def forward(
        self, sentences: Sequence[Sequence[str]], mix: LayerAttention | None = None
    ) -> torch.Tensor:
        """`mix` stands in for the encoder's own, so that each task can weigh the layers its way."""
        spelt = [word for tokens in sentences for word in normalise(tokens, self.language)]
        words = self.pieces(spelt)
        lengths = [len(tokens) for tokens in sentences]
        # Shape: (all pieces, dimension)
        vectors = self._encode(
            [
                list(chain.from_iterable(words[start:end]))
                for start, end in pairwise(accumulate(lengths, initial=0))
            ],
            mix or self.mix,
        )
        sizes = torch.tensor([len(word) for word in words], device=vectors.device)
        if self.pooling == "mean":
            sums = vectors.new_zeros(len(words), vectors.size(1))
            pooled = sums.index_add(0, torch.repeat_interleave(sizes), vectors) / sizes.unsqueeze(1)
        else:
            pooled = vectors[sizes.cumsum(0) - sizes]
        return pad_sequence(list(self.dropout(pooled).split(lengths)), batch_first=True)

    def pieces(self, words: list[str]) -> list[list[int]]:
        """Each word's piece ids. A word that the tokenizer would drop is the unknown token."""
        distinct = list(dict.fromkeys(words))
        encoded = self.tokenizer(distinct, add_special_tokens=False, verbose=False)["input_ids"]
        known = dict(zip(distinct, encoded, strict=True))
        pieces = [known[word] or [self.framing.unknown] for word in words]
        if self.training and self._token_masking:
            for index in (torch.rand(len(words)) < self._token_masking).nonzero().flatten():
                pieces[index] = [self.tokenizer.mask_token_id]
        return pieces

    def _encode(self, sentences: list[list[int]], mix: LayerAttention | None) -> torch.Tensor:
        rows = [row for pieces in sentences for row in self.framing.rows(pieces)]
        vectors: dict[int, torch.Tensor] = {}
        packed = self.packing and self.training
        run = self._packed_pass if packed else self._pass
        for indices in self._passes([len(row.pieces) for row in rows], packed):
            together = [rows[index] for index in indices]
            sizes = [row.stop - row.start for row in together]
            vectors.update(zip(indices, run(together, mix).split(sizes), strict=True))
        return torch.cat([vectors[index] for index in range(len(rows))])

    def _passes(self, lengths: list[int], packed: bool) -> Iterator[list[int]]:
        """The rows that go through the transformer together, the longest first."""
        on_cpu = self.transformer.device.type == "cpu"
        allowed = _CPU_PADDING_PER_PASS if on_cpu and not packed else _PIECES_PER_PASS
        return group_by_length(
            lengths, max_cells=_PIECES_PER_PASS, max_padding=allowed, longest_first=True
        )

    def _pass(self, rows: list[Row], mix: LayerAttention | None) -> torch.Tensor:
        device = self.transformer.device
        ids = pad_sequence(
            [torch.tensor(row.pieces) for row in rows],
            batch_first=True,
            padding_value=self.framing.padding,
        ).to(device)
        positions = torch.arange(ids.size(1), device=device)
        lengths = torch.tensor([[len(row.pieces)] for row in rows], device=device)
        vectors = self.piece_vectors(ids, (positions < lengths).long(), mix)
        bounds = torch.tensor([(row.start, row.stop) for row in rows], device=device)
        return vectors[(bounds[:, :1] <= positions) & (positions < bounds[:, 1:])]

    def _packed_pass(self, rows: list[Row], mix: LayerAttention | None) -> torch.Tensor:
        device = self.transformer.device
        packed = pack([row.pieces for row in rows], self.framing.padding, self.transformer.config)
        ids, mask = packed.ids.to(device), packed.mask.to(device)
        vectors = self.piece_vectors(ids, mask, mix, position_ids=packed.positions.to(device))
        width = ids.size(1)
        kept = [
            line * width + column + offset
            for row, (line, column) in zip(rows, packed.places, strict=True)
            for offset in range(row.start, row.stop)
        ]
        return vectors.flatten(0, 1)[kept]

    def piece_vectors(
        self, ids: torch.Tensor, mask: torch.Tensor, mix: LayerAttention | None, **inputs: Any
    ) -> torch.Tensor:
        needs_fp32 = self.transformer.config.model_type in _FULL_PRECISION_TYPES
        with torch.autocast(ids.device.type, enabled=False) if needs_fp32 else nullcontext():
            output = self.transformer(
                input_ids=ids, attention_mask=mask, output_hidden_states=mix is not None, **inputs
            )
        return mix(output.hidden_states[1:]) if mix else output.last_hidden_state
