"""The registered models, and the archives that hold them."""
