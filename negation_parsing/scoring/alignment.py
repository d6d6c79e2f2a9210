"""Making sure that two corpora hold the same sentences before they are compared."""

from collections.abc import Sequence
from itertools import zip_longest

from negation_parsing.annotation import Sentence
from negation_parsing.errors import InputError

_QUOTED_TOKENS = 6


def check_aligned(gold: Sequence[Sentence], system: Sequence[Sentence]) -> None:
    """Raise `InputError` at the first sentence whose tokens differ or that one side lacks."""
    for number, (expected, found) in enumerate(zip(gold, system, strict=False), 1):
        if expected.tokens != found.tokens:
            raise _other_tokens(number, expected, found)
    if len(system) > len(gold):
        extra = system[len(gold)]
        raise InputError(
            f"gold ends after sentence {len(gold)}, and the system goes on with {_quote(extra)}",
            extra.location,
        )
    if len(system) < len(gold):
        lacking = gold[len(system)]
        raise InputError(
            f"the system ends after sentence {len(system)}, and gold{_place(lacking)} goes on "
            f"with {_quote(lacking)}",
            system[-1].location if system else "",
        )


def _other_tokens(number: int, gold: Sentence, system: Sentence) -> InputError:
    token, expected, found = next(
        (token, expected, found)
        for token, (expected, found) in enumerate(zip_longest(gold.tokens, system.tokens))
        if expected != found
    )
    return InputError(
        f"in sentence {number}, token {token}, the system has {_describe(found)} where "
        f"gold{_place(gold, token)} has {_describe(expected)}",
        _location(system, token),
    )


def _location(sentence: Sentence, token: int) -> str:
    """The token's own line in a *SEM file, which has parses and no text; else the sentence's."""
    name, _, line = sentence.location.rpartition(":")
    if sentence.parses and not sentence.source and line.isdecimal():
        return f"{name}:{int(line) + token}"
    return sentence.location


def _place(sentence: Sentence, token: int = 0) -> str:
    return f" ({_location(sentence, token)})" if sentence.location else ""


def _describe(token: str | None) -> str:
    return "the end of the sentence" if token is None else repr(token)


def _quote(sentence: Sentence) -> str:
    more = " ..." if len(sentence.tokens) > _QUOTED_TOKENS else ""
    return repr(" ".join(sentence.tokens[:_QUOTED_TOKENS]) + more)
