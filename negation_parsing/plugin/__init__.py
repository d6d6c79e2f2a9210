"""Importing this registers every AllenNLP part. The package itself stays free of torch."""

from negation_parsing.dataset_readers import (
    corpus_reader,
    document_reader,
    multitask_reader,
    treebank_reader,
)
from negation_parsing.models import from_archive, loading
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
    "document_reader",
    "from_archive",
    "gate_callback",
    "loading",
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
