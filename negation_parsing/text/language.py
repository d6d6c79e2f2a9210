"""What the package knows about a language. It is all data, so it can be stored with a model."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from negation_parsing.errors import InputError
from negation_parsing.text.affixes import Affixes

Words = frozenset[str]
_NONE: Words = frozenset()
# Normalising lists the ending of a contraction in every mix of cases.
_LONGEST_ENDING = 8


def words(listing: str) -> Words:
    return frozenset(listing.split())


@dataclass(frozen=True, repr=False)
class Language:
    """A language's word lists, in lower case. The defaults are neutral; examples are English."""

    name: str
    affixes: Affixes = field(default_factory=lambda: Affixes((), (), ()))

    # Sentences

    # Without their last stop: "e.g".
    abbreviations: Words = _NONE
    # Abbreviations only before a number, as in "sample no. 4".
    number_abbreviations: Words = _NONE
    # Besides ".", "?" and "!", these end a sentence, even with no space after them.
    stops: Words = words("。 ！ ？ । ॥ ؟ ۔ ።")
    # Whether a full stop ends a sentence before a small letter too. That needs `abbreviations`.
    stops_before_lower_case: bool = False
    # Whether only A to Z count as capitals, where a capital shows that something new begins.
    ascii_capitals: bool = False
    # Words that are one capital letter, and so can open a sentence: "I".
    capital_words: Words = _NONE
    # After one of these, a capital letter is a label and not an initial, as in "vitamin D."
    lettered_nouns: Words = _NONE
    # With a capital, these words are rarely inside a sentence.
    openers: Words = _NONE
    # A sentence rarely ends with one of these.
    joiners: Words = _NONE
    # A line that ends with one of these words or endings usually goes on with what is negated.
    open_negators: Words = _NONE
    open_negator_endings: Words = _NONE
    # Whole answers to a question on a form, as in "Smoker? Never".
    answers: Words = _NONE

    # Tokens

    # Besides brackets, quotes, dashes, commas and colons, these characters are always tokens.
    marks: Words = words("; ? ! ¿ ¡ * | • … % 。 ！ ？ ， 、 ； ： 「 」 （ ） । ॥ ، ؛ ؟ ۔ ።")
    # Whether each Chinese or Japanese character is a token, since no spaces divide those words.
    splits_ideographs: bool = True
    # Endings with an apostrophe that are cut off a word. One of each group can be, in this order.
    clitics: tuple[Words, ...] = (words("'"),)
    # Beginnings with an apostrophe that are cut off a word, like the "n'" of French "n'est".
    proclitics: Words = _NONE
    # After an apostrophe, these make it part of the word, and not an opening quote.
    elided_words: Words = _NONE
    # Words that are two tokens, with a bar between those: "can|not".
    fused_words: Words = _NONE
    # People leave the apostrophe out of this ending, after one of these stems: "dont".
    contraction_ending: str = ""
    contraction_stems: Words = _NONE
    # Spelt like such contractions, but words in their own right after certain words: "his wont".
    false_contractions: Words = _NONE
    before_false_contractions: Words = _NONE
    # Even a corpus's text has these apart from a slash before them.
    slashed_negators: Words = _NONE
    # Raw text has these apart from the punctuation that glues them to a word, as in "fever/no".
    glued_negators: Words = _NONE
    # After a sign, these complete a word: "-ve" is "negative".
    signed_words: Words = _NONE

    # Counting phrases

    # These part the items of a list, as commas do.
    conjunctions: Words = _NONE
    # These are left off the start of a phrase, so that "any fever" counts as "fever".
    determiners: Words = _NONE

    # Finding terms

    # The ending of a singular and that of its plural, with a bar between them.
    plurals: Words = words("|s s|ses x|xes z|zes ch|ches sh|shes o|oes y|ies sis|ses")

    def __hash__(self) -> int:
        # Each sentence looks up its language's compiled rules, so this must be quick.
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<language {self.name}>"

    @property
    def bare_ending(self) -> str:
        return self.contraction_ending.replace("'", "")

    def as_data(self) -> dict[str, Any]:
        """Every setting, as JSON can hold it. `changed` reads it back."""
        return {setting.name: _plain(getattr(self, setting.name)) for setting in fields(self)}

    def changed(self, data: Mapping[str, Any]) -> "Language":
        """This language, with the settings in `data` in place of its own."""
        known = [setting.name for setting in fields(self)]
        if unknown := sorted(set(data).difference(known)):
            raise InputError(f"a language has no setting {unknown[0]!r}; it has {', '.join(known)}")
        changes = {key: _parsed(key, value, getattr(self, key)) for key, value in data.items()}
        return replace(self, **changes)


def _plain(value: Any) -> Any:
    if isinstance(value, Affixes):
        return {kind: list(affixes) for kind, affixes in asdict(value).items()}
    if isinstance(value, tuple):
        return list(map(sorted, value))
    return sorted(value) if isinstance(value, frozenset) else value


def _parsed(key: str, value: Any, default: Any) -> Any:
    """`value` from JSON, in the type that `default` has."""
    if isinstance(default, Affixes):
        affixes = default.changed(value)
        for kind, listed in value.items():
            _parsed_words(kind, listed)
        return affixes
    if isinstance(default, frozenset):
        return _parsed_words(key, value)
    if isinstance(default, tuple):
        if not isinstance(value, list) or not all(isinstance(group, list) for group in value):
            raise InputError(f"{key} must be a list of lists of words")
        return tuple(_parsed_words(key, group) for group in value)
    if type(value) is not type(default):
        expected = "true or false" if isinstance(default, bool) else "a string"
        raise InputError(f"{key} must be {expected}")
    if key != "contraction_ending":
        return value
    if len(value) > _LONGEST_ENDING:
        raise InputError(f"{key} can have up to {_LONGEST_ENDING} characters")
    return _spelt(value)


def _parsed_words(key: str, value: Any) -> Words:
    if not isinstance(value, list | tuple):
        raise InputError(f"{key} must be a list of words")
    for number, word in enumerate(value, 1):
        if fault := _word_fault(key, word):
            raise InputError(f"item {number} of {key} {fault}")
    if key in ("marks", "stops"):
        return frozenset(value)
    if key.endswith("abbreviations"):
        return frozenset(word.lower().rstrip(".") for word in value)
    if key == "open_negator_endings":
        # These are compared with the text as it was typed.
        return frozenset(word.lower() for word in value)
    return frozenset(map(_spelt, value))


def _word_fault(key: str, word: Any) -> str | None:
    if not isinstance(word, str) or word.split() != [word]:
        return "is not one word"
    if key in ("marks", "stops") and (len(word) > 1 or word == "."):
        return "must be one character, other than the full stop"
    if key == "fused_words" and (word.count("|") != 1 or not all(word.split("|"))):
        return "needs one bar between its two tokens, like can|not"
    if key == "plurals" and word.count("|") != 1:
        return "needs one bar between its two endings, like y|ies"
    if key in ("clitics", "proclitics") and "'" not in _spelt(word):
        return "has no apostrophe"
    return None


def _spelt(word: str) -> str:
    return word.lower().replace("’", "'")
