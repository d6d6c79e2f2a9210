"""Runs an export on ONNX Runtime, with neither torch nor AllenNLP, and holds the packaged model."""

from pathlib import Path

PACKAGED_MODEL = Path(__file__).with_name("english")
