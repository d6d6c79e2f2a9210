"""Using a trained model on people's own text."""
