"""A cheaper encoder for a student, cut from a pretrained one of BERT's kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from negation_parsing.common.files import atomic_folder

_SENTENCES_PER_BATCH = 50
_MOST_PIECES = 48
_RIDGE = 1e-2


def write_small_encoder(
    name: str, layers: int, feed_forward: int, text: Sequence[str], folder: Path
) -> None:
    """Keep the lowest `layers`, and in each the `feed_forward` units that matter most on `text`."""
    import torch

    from negation_parsing.modules import pretrained

    source = pretrained.fetch(name)
    tokenizer = pretrained.load_tokenizer(source)
    transformer = pretrained.load_transformer(source, True, {}).eval()
    transformer.encoder.layer = transformer.encoder.layer[:layers]
    feed_forward = min(feed_forward, transformer.config.intermediate_size)
    batches = [
        tokenizer(
            list(text[first : first + _SENTENCES_PER_BATCH]),
            padding=True,
            truncation=True,
            max_length=_MOST_PIECES,
            return_tensors="pt",
        )
        for first in range(0, len(text), _SENTENCES_PER_BATCH)
    ]
    with torch.no_grad():
        by_layer = _activations(transformer, batches)
        for layer, activations in zip(transformer.encoder.layer, by_layer, strict=True):
            _narrow(layer.intermediate.dense, layer.output.dense, activations, feed_forward)
    transformer.config.update(
        {"num_hidden_layers": len(transformer.encoder.layer), "intermediate_size": feed_forward}
    )
    with atomic_folder(folder) as staged:
        transformer.save_pretrained(str(staged))
        # Loaded anew, since a tokenizer keeps the padding and truncation that it was last given.
        pretrained.load_tokenizer(source).save_pretrained(str(staged))


def _activations(transformer: Any, batches: Sequence[Any]) -> list[Any]:
    """For each layer, the (pieces, units) values of its feed-forward units."""
    import torch

    seen: list[Any] = []
    hooks = [
        layer.intermediate.register_forward_hook(lambda _, __, output: seen.append(output))
        for layer in transformer.encoder.layer
    ]
    by_batch = []
    for batch in batches:
        transformer(**batch)
        by_batch.append([values[batch["attention_mask"].bool()] for values in seen])
        seen.clear()
    for hook in hooks:
        hook.remove()
    return [torch.cat(batch_values) for batch_values in zip(*by_batch, strict=True)]


def _narrow(widening: Any, narrowing: Any, activations: Any, units: int) -> None:
    """Drop units, and refit the rest by least squares to give what all of them gave."""
    import torch

    strength = activations.std(0) * narrowing.weight.norm(dim=0)
    kept = strength.topk(units).indices.sort().values
    wanted = narrowing(activations).double()
    given = torch.nn.functional.pad(activations[:, kept], (0, 1), value=1.0).double()
    fitted = torch.linalg.solve(given.T @ given + _RIDGE * torch.eye(units + 1), given.T @ wanted)
    widening.weight.data, widening.bias.data = widening.weight[kept], widening.bias[kept]
    narrowing.weight.data = fitted[:-1].T.float().contiguous()
    narrowing.bias.data = fitted[-1].float()
