"""The parts that are injected into a model."""
