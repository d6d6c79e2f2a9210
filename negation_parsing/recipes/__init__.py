"""What `negation-parsing build-model` runs: data, training, export, scores and the card."""
