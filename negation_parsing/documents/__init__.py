"""A text with its tokens, sentences and instances, and the JSON record that stores it."""
