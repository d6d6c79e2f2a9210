"""Cutting a whole-word cue down to its negator, as ConanDoyle-neg marks it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from negation_parsing.annotation import NOT_IN_WORD, Negation, Part, Piece, Sentence, Source
from negation_parsing.mappings import Affixes
from negation_parsing.text.tokens import token_spans

# The affixes of Yoshida et al.
_AFFIXES = Affixes(prefixes=("dis", "im", "in", "ir", "un"))
_NOT_AFFIXAL = re.compile(r"\b(instead|unless|until|nevertheless|nonetheless)\b", re.IGNORECASE)
_SHORTEST_STEM = 3
# Any apostrophe, a stray mark in its place, or none.
_CLITIC = re.compile(r"n\W?t", re.IGNORECASE)
_AUXILIARIES = frozenset(
    "am are is was were do does did has have had can could may might must need shall should will "
    "would".split()
)
_CellCutter = Callable[[str, Sequence[str]], list[str]]


def is_clitic(word: str) -> bool:
    return bool(_CLITIC.fullmatch(word))


def is_negator(word: str) -> bool:
    return word.lower() == "not" or is_clitic(word)


def _is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def split_contractions(sentence: Sentence) -> Sentence:
    """Split cue tokens like *didn't* and *cannot* in two. The text and its offsets stay."""
    cue_tokens = {piece.token for instance in sentence.negations for piece in instance.cue}
    # A cell whose text is not in its word belongs to neither half.
    misplaced = {
        piece.token
        for instance in sentence.all_instances
        for piece in (*instance.cue, *instance.scope, *instance.event, *(instance.target or ()))
        if piece.start == NOT_IN_WORD
    }
    cuts = {}
    for token in cue_tokens - misplaced:
        word = sentence.tokens[token]
        spans = token_spans(word)
        words = [word[start:end] for start, end in spans if _is_word(word[start:end])]
        if any(map(is_negator, words[1:])):
            cuts[token] = spans
    return _with_cut_tokens(sentence, cuts) if cuts else sentence


def _with_cut_tokens(sentence: Sentence, cuts: Mapping[int, Sequence[tuple[int, int]]]) -> Sentence:
    # For each new token: the old one, and its span in that.
    origins = [
        (token, start, end)
        for token, word in enumerate(sentence.tokens)
        for start, end in cuts.get(token, [(0, len(word))])
    ]
    tokens = tuple(sentence.tokens[token][start:end] for token, start, end in origins)
    first = {token: new for new, (token, _, _) in reversed(list(enumerate(origins)))}

    def moved(part: Part) -> Part:
        pieces = []
        for piece in part:
            if piece.token not in cuts:
                pieces.append(piece._replace(token=first[piece.token]))
                continue
            for new, (start, end) in enumerate(cuts[piece.token], first[piece.token]):
                low, high = max(piece.start - start, 0), min(piece.end, end) - start
                if low < high:
                    pieces.append(Piece(new, tokens[new][low:high], low))
        return tuple(pieces)

    def column(cells: Sequence[str], cut_cell: _CellCutter) -> tuple[str, ...]:
        new_cells: list[str] = []
        for token, cell in enumerate(cells):
            words = [sentence.tokens[token][start:end] for start, end in cuts.get(token, ())]
            new_cells += cut_cell(cell, words) if words else [cell]
        return tuple(new_cells)

    offsets = sentence.offsets
    return replace(
        sentence,
        tokens=tokens,
        source=sentence.source or Source(sentence.text),
        starts=tuple(offsets[token] + start for token, start, _ in origins),
        lemmas=column(sentence.lemmas, _cut_lemma),
        tags=column(sentence.tags, _cut_tag),
        parses=column(sentence.parses, _cut_parse),
        syntax=None,
    ).with_annotation(
        {
            name: [
                replace(
                    instance,
                    cue=moved(instance.cue),
                    scope=moved(instance.scope),
                    event=moved(instance.event),
                    target=instance.target and moved(instance.target),
                )
                for instance in sentence.instances(name)
            ]
            for name in sentence.annotated
        }
    )


def _cut_lemma(lemma: str, words: Sequence[str]) -> list[str]:
    return ["not" if is_negator(word) else lemma if _is_word(word) else word for word in words]


def _cut_tag(tag: str, words: Sequence[str]) -> list[str]:
    return ["RB" if is_negator(word) else tag if _is_word(word) else word for word in words]


def _cut_parse(cell: str, words: Sequence[str]) -> list[str]:
    """Share a parse cell among sibling words: the first opens its phrases, the last closes them."""
    opens, star, closes = cell.partition("*")
    if not star:
        return [cell] * len(words)
    return [opens + star, *[star] * (len(words) - 2), star + closes]


def split_contracted_cue(negation: Negation) -> Negation | None:
    """Cut a cue like *did n't* or *can not* to its negator. The other words join the scope."""
    cue = negation.cue
    places = [place for place, piece in enumerate(cue) if is_negator(piece.text)]
    if len(places) != 1 or not places[0]:
        return None
    before, negator = cue[places[0] - 1 : places[0] + 1]
    if not (is_clitic(negator.text) or before.text.lower() in _AUXILIARIES):
        return None
    scope = {*negation.scope, *(piece for piece in cue if _is_word(piece.text))} - {negator}
    return replace(negation, cue=(negator,), scope=tuple(sorted(scope)))


def split_affixal_cue(negation: Negation, tokens: Sequence[str]) -> Negation | None:
    """Cut a cue like *unable* to its affix. The stem joins the scope."""
    token, word, _ = negation.cue[0]
    if negation.cue[1:] or word != tokens[token] or _NOT_AFFIXAL.search(word):
        return None
    split = _AFFIXES.split(token, word)
    if not split or len(split[1].text) < _SHORTEST_STEM or not split[1].text[0].isalpha():
        return None
    affix, stem = split
    others = (piece for piece in negation.scope if piece.token != token)
    target = negation.target and tuple(
        stem if piece.token == token else piece for piece in negation.target
    )
    return replace(negation, cue=(affix,), scope=tuple(sorted((*others, stem))), target=target)
