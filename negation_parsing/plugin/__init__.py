"""Importing this registers every AllenNLP part. The package itself stays free of torch."""

from negation_parsing import models
from negation_parsing.dataset_readers import corpus_reader, multitask_reader, treebank_reader
from negation_parsing.plugin import predictor, serializer
from negation_parsing.training import (
    distillation,
    gate_callback,
    optimizer,
    recovery,
    run,
    sampler,
    schedule,
)

__all__ = [
    "corpus_reader",
    "distillation",
    "gate_callback",
    "models",
    "multitask_reader",
    "optimizer",
    "predictor",
    "recovery",
    "run",
    "sampler",
    "schedule",
    "serializer",
    "treebank_reader",
]
