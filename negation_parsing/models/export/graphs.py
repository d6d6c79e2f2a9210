"""A model's encoder and scorers as ONNX graphs."""

import logging
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from negation_parsing.errors import InputError
from negation_parsing.modules.arc_scorer import ArcScorer
from negation_parsing.modules.word_encoder import TransformerWordEncoder
from negation_parsing.runtime.sessions import open_graph

_OPSET = 17
# The largest difference from torch that rounding explains, as a share of the largest value.
_TOLERANCE = 1e-3

Inputs = dict[str, torch.Tensor]


class PieceEncoder(torch.nn.Module):
    def __init__(self, encoder: TransformerWordEncoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.encoder.piece_vectors(ids, mask, self.encoder.mix)


def write_layers(
    module: torch.nn.Module,
    given: str,
    typical: np.ndarray,
    encoder: TransformerWordEncoder,
    path: Path,
    fuse: bool,
) -> None:
    """In fp32. `module` takes `given`, which is the pieces' `ids` or else vectors, and a mask.

    `fuse` joins each layer's attention into one operator.
    """
    config = encoder.transformer.config

    def example(sentences: int, pieces: int) -> Inputs:
        width = min(pieces, encoder.framing.window)
        mask = torch.arange(width) < torch.tensor([[width]] + [[width // 2 + 1]] * (sentences - 1))
        if given != "ids":
            return {given: torch.randn(*mask.shape, typical.shape[-1]), "mask": mask.long()}
        ids = torch.randint(config.vocab_size, mask.shape)
        return {given: ids.masked_fill(~mask, encoder.framing.padding), "mask": mask.long()}

    axes = {0: "sentences", 1: "pieces"}
    trace(module.eval(), example(2, 7), {given: axes, "mask": axes, "vectors": axes}, path)
    if fuse:
        is_narrower = given != "ids" and typical.shape[-1] != config.hidden_size
        # Given zeros, fusion reads the sizes from the graph.
        _fuse(path, *((0, 0) if is_narrower else (config.num_attention_heads, config.hidden_size)))
    other = example(3, 19)
    _verify(module, other, path, lambda vectors: vectors[other["mask"].numpy() > 0])


def write_scorer(scorer: ArcScorer, input_dim: int, path: Path) -> None:
    def example(sentences: int, words: int, rows: int) -> Inputs:
        heads = torch.arange(sentences * rows).reshape(sentences, rows)
        return {"words": torch.randn(sentences, words, input_dim), "heads": heads}

    axes = {
        "words": {0: "sentences", 1: "length"},
        "heads": {0: "sentences", 1: "rows"},
        "logits": {0: "sentences", 1: "rows", 2: "length"},
    }
    trace(scorer, example(2, 7, 3), axes, path)
    _verify(scorer, example(3, 150, 2), path, np.asarray)


def trace(
    module: torch.nn.Module, inputs: Inputs, axes: dict[str, dict[int, str]], path: Path
) -> None:
    # Fusion knows the tracing exporter's graphs, which newer torch must be asked for.
    tracing: dict[str, Any] = {"dynamo": False} if torch.__version__ >= "2.5" else {}
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        try:
            torch.onnx.export(
                module,
                tuple(inputs.values()),
                str(path),
                input_names=list(inputs),
                output_names=[name for name in axes if name not in inputs],
                dynamic_axes=axes,
                opset_version=_OPSET,
                **tracing,
            )
        except RuntimeError as error:
            cause = str(error).partition("\n")[0][:300]
            raise InputError(f"ONNX cannot express this model ({cause})") from None


def _fuse(path: Path, heads: int, size: int) -> None:
    import onnx
    from onnxruntime.transformers.fusion_options import FusionOptions
    from onnxruntime.transformers.optimizer import optimize_by_fusion

    options = FusionOptions("bert")
    # The other attention operator holds its weights, which would keep them from int8.
    options.use_multi_head_attention = True
    # This one would narrow the inputs' type, and gains nothing.
    options.enable_embed_layer_norm = False
    # Adding and then normalising is three times as fast as the operator that does both.
    options.enable_skip_layer_norm = False
    logging.disable(logging.WARNING)
    try:
        fused = optimize_by_fusion(onnx.load(path), "bert", heads, size, options)
        fused.save_model_to_file(str(path), use_external_data_format=True)
    finally:
        logging.disable(logging.NOTSET)


def _verify(
    module: torch.nn.Module, inputs: Inputs, path: Path, used: Callable[[Any], Any]
) -> None:
    """Compare the graph with torch on another shape, since tracing can freeze a size."""
    with torch.no_grad():
        expected = np.asarray(used(module(*inputs.values()).numpy()))
    arrays = {name: tensor.numpy() for name, tensor in inputs.items()}
    try:
        actual = used(open_graph(path).run(None, arrays)[0])
        np.testing.assert_allclose(actual, expected, 0, _TOLERANCE * np.abs(expected).max())
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"ONNX Runtime does not give this model's scores ({cause})") from None
