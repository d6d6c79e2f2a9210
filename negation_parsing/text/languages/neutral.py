"""No language in particular: spaces and punctuation divide the text, and no word is special."""

from negation_parsing.text.language import Language

LANGUAGE = Language("neutral")
