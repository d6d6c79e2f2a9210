"""The CRF's forward algorithm, which gives the likelihood of a scope among all possible ones."""

import numpy as np
import torch
from torch.nn.functional import pad

from negation_parsing.decoding import crf


def log_total(scores: torch.Tensor, allowed: np.ndarray) -> torch.Tensor:
    """For each cue, the log of the summed weights of the paths that keep to `allowed`.

    `scores` is (cues, words, scores), and `allowed` is as `crf.pad_labels` gives it.
    """
    cues, _, kinds = scores.shape
    states = len(crf.STATES)
    on_entering = scores.new_tensor(crf.ON_ENTERING[:kinds])
    on_leaving = scores.new_tensor(crf.ON_LEAVING[:kinds])
    # A word of zeros stands before the first and after the last.
    framed = pad(scores * scores.new_tensor(allowed.any(2, keepdims=True)), (0, 0, 1, 1))
    with torch.autocast(scores.device.type, enabled=False):
        steps = framed[:, 1:] @ on_entering + framed[:, :-1] @ on_leaving
    steps = (steps + scores.new_tensor(crf.TRANSITIONS)).view(cues, -1, states, states)
    closed = torch.as_tensor(~crf.open_states(allowed), device=scores.device)
    first, *rest = steps.masked_fill(closed.unsqueeze(2), crf.BARRED).unbind(1)
    totals = first[:, 0]
    for step in rest:
        totals = (totals.unsqueeze(2) + step).logsumexp(1)
    return totals.logsumexp(1)
