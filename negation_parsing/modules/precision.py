"""Mixed precision. On a CPU it is for training alone, so that scores are the same on any."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError


def training_autocast(bfloat16: bool | str, device: torch.device) -> AbstractContextManager[Any]:
    if bfloat16 not in (True, False, "auto"):
        raise ConfigurationError(f'bfloat16 must be true, false or "auto", not {bfloat16!r}')
    if has_bfloat16(device) if bfloat16 == "auto" else bfloat16:
        return torch.autocast(device.type, dtype=torch.bfloat16)
    return nullcontext()


def prediction_autocast(mixed: bool, device: torch.device) -> AbstractContextManager[Any]:
    if not mixed:
        return nullcontext()
    # float16 keeps more digits, and every GPU has it.
    return torch.autocast(device.type, torch.float16 if device.type == "cuda" else torch.bfloat16)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    # The classic stack's torch cannot tell.
    return hasattr(torch.cpu, "_is_avx512_bf16_supported") and torch.cpu._is_avx512_bf16_supported()
