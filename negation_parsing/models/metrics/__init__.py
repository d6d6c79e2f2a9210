"""AllenNLP's view of the scorer."""
