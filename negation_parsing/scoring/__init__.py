"""Scoring a system's negations against gold. Nothing here imports torch."""
