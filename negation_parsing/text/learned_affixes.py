"""Finding, in labelled sentences, the affixes that a list lacks."""

from collections.abc import Iterable, Iterator
from itertools import chain

from negation_parsing.annotation import NOT_IN_WORD, Piece, Sentence
from negation_parsing.text.affixes import HYPHENS, Affixes

# The name of one of the lists in `Affixes`, and an entry for it.
Finding = tuple[str, str]


def missing_affixes(sentence: Sentence, phenomena: Iterable[str], known: Affixes) -> list[Finding]:
    """What `known` would need in order to split off the sentence's affixal cues."""
    return [
        (kind, affix)
        for name in phenomena
        for instance in sentence.instances(name)
        for piece in instance.cue
        for kind, affix in _findings(sentence.tokens[piece.token], piece, known)
        if affix not in getattr(known, kind)
    ]


def learn_affixes(sentences: Iterable[Sentence], known: Affixes) -> Affixes:
    """`known`, with what else the sentences' cues of any phenomenon need."""
    findings = (missing_affixes(sentence, sentence.annotated, known) for sentence in sentences)
    return with_findings(known, chain.from_iterable(findings))


def with_findings(known: Affixes, findings: Iterable[Finding]) -> Affixes:
    lists = {kind: list(affixes) for kind, affixes in vars(known).items()}
    for kind, affix in sorted(findings):
        if affix not in lists[kind]:
            lists[kind].append(affix)
    return Affixes(**lists)


def _findings(word: str, cue: Piece, known: Affixes) -> Iterator[Finding]:
    if cue.text == word or cue.start == NOT_IN_WORD or not _has_letters(cue.text):
        return
    split = known.split(cue.token, word)
    if split and split[0] == cue:
        return
    before, after = word[: cue.start], word[cue.end :]
    if not before and _has_letters(after):
        yield "prefixes", cue.text.lower()
    elif _has_letters(before) and not _has_letters(after):
        yield "suffixes", cue.text.lower()
    # After a hyphen it would be a prefix inside a compound, like the *un* of *half-unread*.
    elif _has_letters(before) and before[-1] not in HYPHENS and after.isalpha():
        yield "suffixes", cue.text.lower()
        yield "endings", after.lower()


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
