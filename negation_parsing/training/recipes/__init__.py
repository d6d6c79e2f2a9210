"""What `negation-parsing build-model` runs: data, training, export, scores and the card."""

from pathlib import Path

RECIPE_DATA = Path(__file__).with_name("data")
