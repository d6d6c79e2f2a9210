"""The corpus formats, a module for each."""
