"""Importing this registers every AllenNLP part. The package itself stays free of torch."""

from negation_parsing.dataset_readers import (
    corpus_reader,
    distillation_reader,
    multitask_reader,
    treebank_reader,
)
from negation_parsing.models import graph_parser, hybrid, multitask_parser, negbert, ud_parser
from negation_parsing.predictors import negation_predictor, serializer
from negation_parsing.training import gate_callback, optimizer, recovery, sampler, schedule

__all__ = [
    "corpus_reader",
    "distillation_reader",
    "gate_callback",
    "graph_parser",
    "hybrid",
    "multitask_parser",
    "multitask_reader",
    "negation_predictor",
    "negbert",
    "optimizer",
    "recovery",
    "sampler",
    "schedule",
    "serializer",
    "treebank_reader",
    "ud_parser",
]
