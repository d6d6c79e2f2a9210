"""Dependency trees: their files, and finding one for each sentence."""
