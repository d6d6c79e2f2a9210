"""Plumbing that knows nothing of negation: files, JSON, cores and installs."""
