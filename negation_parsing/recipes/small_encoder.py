"""A cheaper encoder for a student, cut from a pretrained one of BERT's kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from negation_parsing.files import atomic_folder


def write_small_encoder(name: str, layers: Sequence[int], feed_forward: int, folder: Path) -> None:
    """Keep these `layers`, and in each the `feed_forward` units with the largest weights."""
    import torch

    from negation_parsing.modules import pretrained

    source = pretrained.fetch(name)
    transformer = pretrained.load_transformer(source, True, {})
    depth = transformer.config.num_hidden_layers
    feed_forward = min(feed_forward, transformer.config.intermediate_size)
    kept = [transformer.encoder.layer[index] for index in layers if index < depth]
    with torch.no_grad():
        for layer in kept:
            _narrow(layer.intermediate.dense, layer.output.dense, feed_forward)
    transformer.encoder.layer = torch.nn.ModuleList(kept)
    transformer.config.update({"num_hidden_layers": len(kept), "intermediate_size": feed_forward})
    with atomic_folder(folder) as staged:
        transformer.save_pretrained(str(staged))
        pretrained.load_tokenizer(source).save_pretrained(str(staged))


def _narrow(widening: Any, narrowing: Any, units: int) -> None:
    strength = widening.weight.norm(dim=1) * narrowing.weight.norm(dim=0)
    strongest = strength.topk(units).indices.sort().values
    widening.weight.data = widening.weight[strongest]
    widening.bias.data = widening.bias[strongest]
    narrowing.weight.data = narrowing.weight[:, strongest]
