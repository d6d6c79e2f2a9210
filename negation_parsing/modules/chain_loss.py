"""The likelihood of a scope among all the scopes that its cue could have."""

import torch
from torch.nn.functional import pad

from negation_parsing.hybrid import chain


def log_total(arcs: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    """For each cue, the log of the summed weights of the chains that keep to `allowed`.

    `arcs` is (cues, words, scores) and `allowed` (cues, words, labels). Padding allows no label.
    """
    count, _, scores = arcs.shape
    states = len(chain.LABEL_OF_STATE)
    onto, off, barred = map(arcs.new_tensor, (chain.ONTO[:scores], chain.OFF[:scores], chain.STEPS))
    is_word = allowed.any(2, keepdim=True)
    framed = pad(arcs * is_word, (0, 0, 1, 1))
    with torch.autocast(arcs.device.type, enabled=False):
        steps = framed[:, 1:] @ onto + framed[:, :-1] @ off + barred
    allowed = pad(allowed, (0, 0, 0, 1))
    allowed[..., chain.OUTSIDE] |= ~allowed.any(2)
    closed = ~allowed[..., chain.LABEL_OF_STATE.tolist()].unsqueeze(2)
    first, *rest = steps.view(count, -1, states, states).masked_fill(closed, chain.BARRED).unbind(1)
    totals = first[:, 0]
    for step in rest:
        totals = (totals.unsqueeze(2) + step).logsumexp(1)
    return totals.logsumexp(1)
