"""The tables and plots of the docs, made from the records alone."""
