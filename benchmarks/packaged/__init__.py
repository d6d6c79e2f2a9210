"""How accurate the packaged model is."""
