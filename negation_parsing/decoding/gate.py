"""A cheap test of whether a sentence could hold a cue, learned from labelled sentences."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Part, Sentence
from negation_parsing.text.language import Language
from negation_parsing.text.languages import ENGLISH
from negation_parsing.text.normalisation import normalise_word

FILE = "gate.json"

# A word is harmless once it has been seen this often, and never as a cue.
_HARMLESS_COUNT = 3
# If a smaller share of a word's occurrences are in cues, those count as annotation errors.
_LEAST_CUE_SHARE = 0.005
# If this share of a word's occurrences are in cues, the word always passes the gate.
_SURE_CUE_SHARE = 0.25
# An edge is typical of cues if more than this share of the distinct words with it are cue words.
_TYPICAL_EDGE_SHARE = 0.1
# This many first letters of a cue word count as an edge too, so that *failed* lets *fail* pass.
_STEM_LENGTH = 4
_EDGE_LENGTHS = range(2, 6)
_CACHED_WORDS = 1 << 16
_NON_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Gate:
    """Admits a sentence if one of its words could be a cue.

    Such a word is among `cues`, or has one of `edges` and is not among `harmless`. An edge is a
    beginning or an ending that is typical of cues, written ``^un`` or ``less$``.
    """

    cues: frozenset[str] = frozenset()
    edges: frozenset[str] = frozenset()
    harmless: frozenset[str] = field(default=frozenset(), repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Gate, (self.cues, self.edges, self.harmless)

    def __or__(self, other: "Gate") -> "Gate":
        """Merge the lists of two gates."""
        return Gate(
            self.cues | other.cues, self.edges | other.edges, self.harmless | other.harmless
        )

    def admits(self, tokens: Sequence[str]) -> bool:
        return any(map(self._could_be_cue, tokens))

    @cached_property
    def _could_be_cue(self) -> Callable[[str], bool]:
        """`_judge`, with a cache for this gate alone, which is neither compared nor stored."""
        return lru_cache(_CACHED_WORDS)(self._judge)

    def _judge(self, token: str) -> bool:
        word = _key(token)
        if word in self.cues:
            return True
        if word in self.harmless:
            return False
        parts = _NON_WORD.split(_folded(token))
        is_compound = len(parts) > 1
        if is_compound and any(self._judge(part) for part in parts if part):
            return True
        # Other tokenisers leave whole what the training data splits, so the word may end in a cue:
        # *cannot*, *don't*. Without a hyphen or an apostrophe, two letters would match too often.
        shortest_ending = 2 if is_compound else 3
        if any(word[-size:] in self.cues for size in range(shortest_ending, _EDGE_LENGTHS.stop)):
            return True
        return not self.edges.isdisjoint(_edges(word))


def write_gate(gate: Gate, folder: Path) -> None:
    lists = {name: sorted(words) for name, words in asdict(gate).items()}
    (folder / FILE).write_text(json.dumps(lists, indent=0) + "\n", "utf-8")


def read_gate(folder: Path) -> Gate | None:
    if not (folder / FILE).is_file():
        return None
    lists = dict(json.loads((folder / FILE).read_bytes()))
    return Gate(*(frozenset(lists[name]) for name in ("cues", "edges", "harmless")))


def learn_gate(
    sentences: Iterable[Sentence], phenomena: Sequence[str], language: Language = ENGLISH
) -> Gate:
    # Each word's occurrences: in all, in sentences labelled for every phenomenon, and in cues.
    seen: Counter[str] = Counter()
    fully_labelled: Counter[str] = Counter()
    in_cues: Counter[str] = Counter()
    cues: set[tuple[str, ...]] = set()
    affixes: set[str] = set()
    key = lru_cache(_CACHED_WORDS)(_key)
    for sentence in sentences:
        if set(phenomena).isdisjoint(sentence.annotated):
            continue
        words = list(map(key, sentence.tokens))
        seen.update(words)
        if set(phenomena) <= set(sentence.annotated):
            fully_labelled.update(words)
        for instance in chain.from_iterable(map(sentence.instances, phenomena)):
            cue = tuple(words[piece.token] for piece in instance.cue)
            cues.add(cue)
            in_cues.update(cue)
            affixes.update(_affix_edges(sentence.tokens, instance.cue))
    # English has only *a* as a prefix of one letter, and too many words begin with it.
    if language != ENGLISH:
        # An edge has two letters or more, so Norwegian *u* counts with each letter that follows it.
        affixes |= {f"^{word[:2]}" for word in seen if f"^{word[:1]}" in affixes}
    cue_words = _cue_words(cues, {word: count / seen[word] for word, count in in_cues.items()})
    without_affix = [word for word in cue_words if affixes.isdisjoint(_edges(word))]
    stems = {f"^{word[:_STEM_LENGTH]}" for word in without_affix if len(word) >= _STEM_LENGTH}
    edges = affixes | stems | _typical_edges(without_affix, seen)
    common = (word for word, count in fully_labelled.items() if count >= _HARMLESS_COUNT)
    return Gate(cue_words, frozenset(edges), frozenset(common) - cue_words)


def _cue_words(cues: Iterable[tuple[str, ...]], cue_share: dict[str, float]) -> frozenset[str]:
    """The words that open the gate. One of each cue is enough: the *rather* of *rather than*.

    `cue_share` is the share of each word's occurrences that are in a cue.
    """
    chosen = {word for word, share in cue_share.items() if share >= _SURE_CUE_SHARE}
    # Short cues go first, since their words may cover the longer ones.
    for cue in sorted(cues, key=lambda words: (len(words), words)):
        likeliest = max(cue, key=lambda word: cue_share[word])
        if chosen.isdisjoint(cue) and cue_share[likeliest] >= _LEAST_CUE_SHARE:
            chosen.add(likeliest)
    return frozenset(chosen)


def _typical_edges(cue_words: Iterable[str], all_words: Iterable[str]) -> set[str]:
    """The edges that several cue words share, and that few other words have."""
    in_cue_words = Counter(edge for word in cue_words for edge in _edges(word))
    in_all_words = Counter(edge for word in all_words for edge in _edges(word))
    return {
        edge
        for edge, count in in_cue_words.items()
        if count > 1 and count > _TYPICAL_EDGE_SHARE * in_all_words[edge]
    }


def _folded(token: str) -> str:
    return normalise_word(token).casefold()


def _key(token: str) -> str:
    """One spelling for *n't*, *N’T* and *nt*. A symbol stays itself."""
    return _NON_WORD.sub("", _folded(token)) or _folded(token)


def _edges(word: str) -> set[str]:
    sizes = [size for size in _EDGE_LENGTHS if size <= len(word)]
    return {edge for size in sizes for edge in (f"^{word[:size]}", f"{word[-size:]}$")}


def _affix_edges(tokens: Sequence[str], cue: Part) -> Iterator[str]:
    """The edges of a cue that is an affix. They count however many other words have them."""
    longest = _EDGE_LENGTHS[-1]
    for token, text, start in cue:
        if start > 0:
            yield f"{_key(tokens[token][start:])[-longest:]}$"
        elif text != tokens[token]:
            yield f"^{_key(text)[:longest]}"
