"""Registered parts that make training fast on a CPU, robust to raw text, and resumable."""
