"""Loading an archive of any of our models, on the right device."""

import logging
from pathlib import Path

import torch
from allennlp.models import Model

from negation_parsing.models import bilstm, graph_parser, hybrid, negbert, ud_parser  # noqa: F401
from negation_parsing.models.archives.loading import device_fault, load_model, load_parser

__all__ = ["load_archive", "load_parser", "load_teacher"]

logger = logging.getLogger(__name__)


def load_archive(archive: str | Path, device: str) -> Model:
    """The device `auto` is a GPU in mixed precision if one works. Any other gets fp32."""
    mixed_precision = device == "auto" and _has_working_gpu()
    if device == "auto":
        device = "cuda" if mixed_precision else "cpu"
    model = load_model(archive, device, "annotate", "mark negation")
    model.mixed_precision = mixed_precision
    return model


def load_teacher(archive: str | Path, device: str) -> Model:
    # Building a model draws random numbers, and a run must not depend on what is cached.
    with torch.random.fork_rng(devices=[]):
        return load_archive(archive, device)


def _has_working_gpu() -> bool:
    if not torch.cuda.is_available():
        return False
    if fault := device_fault("cuda"):
        logger.warning("Running on the CPU, since this torch cannot use the GPU (%s)", fault)
    return not fault
