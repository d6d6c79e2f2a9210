"""Training runs, and recording them."""
