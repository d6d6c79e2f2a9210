"""Find negation in text: its cue, its scope and the negated event."""

__version__ = "0.1.0"
