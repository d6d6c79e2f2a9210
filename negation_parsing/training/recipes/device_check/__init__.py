"""Checking that a device trains each kind of model, and answers as the CPU does."""

from typing import NamedTuple

# The keys of training_configs/device_check.libsonnet. The slowest come first.
KINDS = ("thesis", "targets", "negbert", "multitask", "hybrid", "parser", "ud")


class Check(NamedTuple):
    kind: str
    name: str
    passed: bool
    detail: str


def torch_device(cuda_device: int) -> str:
    return "cpu" if cuda_device < 0 else f"cuda:{cuda_device}"
