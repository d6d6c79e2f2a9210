"""Annotating large files on Ray, a shard at a time."""
