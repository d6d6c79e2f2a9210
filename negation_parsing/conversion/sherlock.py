"""BioScope's and SFU's negations in the scheme of ConanDoyle-neg, which is also called Sherlock.

The method is that of Yoshida, Kato and Matsubara, "Negation Scope Conversion: Towards a Unified
Negation-Annotated Dataset".
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from negation_parsing.annotation import Negation, Piece, Sentence
from negation_parsing.conversion.adaptation import ADAPTED
from negation_parsing.conversion.resolver import RuleSet, resolve
from negation_parsing.conversion.splitting import (
    is_clitic,
    split_affixal_cue,
    split_contracted_cue,
    split_contractions,
)
from negation_parsing.conversion.trees import find_trees
from negation_parsing.errors import InputError

if TYPE_CHECKING:
    from nltk import Tree

SCHEME = "sherlock"

WAYS = {
    "left_added": "gained a left part",
    "contracted": "had a contracted cue split",
    "affixal": "had an affixal cue split",
    "left_kept": "kept their own left part",
    "left_empty": "have no left part by the rules either",
    "no_parse": "have no parse, so their left part stays empty",
    "not_only": "were 'not only' and are dropped",
}


@dataclass(frozen=True)
class Conversion:
    """Converted sentences. `counts` has the `negations`, those `changed`, and each of `WAYS`."""

    sentences: list[Sentence]
    counts: Counter[str]

    def report(self) -> str:
        ways = "".join(f"\n{self.counts[key]:>7} {way}" for key, way in WAYS.items())
        return f"{self.counts['changed']} of {self.counts['negations']} scopes changed{ways}"


def to_sherlock(
    sentences: Iterable[Sentence],
    trees: str | Path | None = None,
    rules: RuleSet = ADAPTED,
    workers: int | None = None,
) -> Conversion:
    """Split the cues, and give each scope without a left part the one that `rules` find.

    Trees come from the bracketed file `trees`, the parse column, or BLLIP in `workers` processes.
    """
    counts: Counter[str] = Counter()
    prepared = [split_contractions(_without_not_only(sentence, counts)) for sentence in sentences]
    wanting = [
        sentence.with_negations(filter(_needs_tree, sentence.negations)) for sentence in prepared
    ]
    converted = []
    for sentence, tree in zip(prepared, find_trees(wanting, trees, workers), strict=True):
        try:
            rescoped = [
                _convert(negation, sentence, tree, rules, counts) for negation in sentence.negations
            ]
        except InputError as error:
            raise error.at(sentence.location) from None
        converted.append(sentence.with_negations(rescoped))
    return Conversion(converted, counts)


def _without_not_only(sentence: Sentence, counts: Counter[str]) -> Sentence:
    def is_not_only(negation: Negation) -> bool:
        return any(
            (piece.text.lower(), word.lower()) == ("not", "only")
            and not _ends_a_word(sentence, piece)
            for piece in negation.cue
            for word in sentence.tokens[piece.token + 1 : piece.token + 2]
        )

    kept = tuple(negation for negation in sentence.negations if not is_not_only(negation))
    counts["negations"] += len(sentence.negations)
    counts["not_only"] += len(sentence.negations) - len(kept)
    return sentence.with_negations(kept)


def _ends_a_word(sentence: Sentence, piece: Piece) -> bool:
    """Whether a letter comes just before `piece`, as with the *not* of *cannot*."""
    start = sentence.offsets[piece.token] + piece.start
    return start > 0 and sentence.text[start - 1].isalpha()


def _cue_start(negation: Negation) -> int:
    """The cue's first token, or the *did* that was split from *didn't*, which is no left part."""
    token, text, _ = negation.cue[0]
    if is_clitic(text) and any(piece.token == token - 1 for piece in negation.scope):
        return token - 1
    return token


def _has_left_part(negation: Negation) -> bool:
    start = _cue_start(negation)
    return any(piece.token < start for piece in negation.scope)


def _needs_tree(negation: Negation) -> bool:
    return _cue_start(negation) > 0 and not _has_left_part(negation)


def _convert(
    source: Negation, sentence: Sentence, tree: "Tree | None", rules: RuleSet, counts: Counter[str]
) -> Negation:
    contracted = split_contracted_cue(source)
    affixal = split_affixal_cue(source, sentence.tokens)
    result = contracted or affixal or source
    if not _needs_tree(source):
        way = "left_kept" if _has_left_part(source) else "left_empty"
    elif tree is None:
        way = "no_parse"
    else:
        scope = resolve(tree, result.cue, rules, sentence.tokens).scope
        left = tuple(piece for piece in scope if piece.token < _cue_start(source))
        result = replace(result, scope=left + result.scope)
        way = "left_added" if left else "left_empty"
    counts[way] += 1
    counts.update(contracted=bool(contracted), affixal=bool(affixal), changed=result != source)
    return result
