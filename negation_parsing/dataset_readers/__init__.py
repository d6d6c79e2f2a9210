"""AllenNLP's view of the corpora."""
