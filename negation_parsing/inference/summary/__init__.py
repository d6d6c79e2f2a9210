"""What is most often negated, or has another flag, in a collection of answers."""
