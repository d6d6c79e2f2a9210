"""A cheap test of whether a sentence could hold a cue, learned from labelled sentences."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from negation_parsing.annotation import Part, Sentence
from negation_parsing.text.normalisation import normalise

FILE = "gate.json"

# A word is harmless once it has been seen this often, and never as a cue.
_HARMLESS_COUNT = 3
# A word that is a cue more seldom than this is a slip of the annotation.
_LEAST_CUE_SHARE = 0.005
# A word that is in a cue this often may be taken for one, even without the rest.
_SURE_CUE_SHARE = 0.25
# An edge of several cues is telling if they are this share of the distinct words that have it.
_TELLING_SHARE = 0.1
# So is this much of any cue's beginning, which *failed* shares with *fail*.
_STEM_LENGTH = 4
_EDGE_LENGTHS = range(2, 6)
_CACHED_WORDS = 1 << 16
_NON_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Gate:
    """A word could be a cue if it has been one, or has a telling edge and is not known as harmless.

    An edge is a word's beginning or end, written ``^un`` or ``less$``.
    """

    cues: frozenset[str] = frozenset()
    edges: frozenset[str] = frozenset()
    harmless: frozenset[str] = field(default=frozenset(), repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_could_be_cue", lru_cache(_CACHED_WORDS)(self._judge))

    def __reduce__(self) -> tuple[Any, ...]:
        return Gate, (self.cues, self.edges, self.harmless)

    def __or__(self, other: "Gate") -> "Gate":
        """The gate that knows what both know."""
        return Gate(
            self.cues | other.cues, self.edges | other.edges, self.harmless | other.harmless
        )

    def admits(self, tokens: Sequence[str]) -> bool:
        return any(map(vars(self)["_could_be_cue"], tokens))

    def _judge(self, token: str) -> bool:
        word = _key(token)
        if word in self.cues or word in self.harmless:
            return word in self.cues
        parts = _NON_WORD.split(_folded(token))
        if len(parts) > 1 and any(map(self._judge, filter(None, parts))):
            return True
        # Other tokenisers leave whole what the training data splits: *cannot*, *don't*.
        least = 2 if len(parts) > 1 else 3
        if any(word[-size:] in self.cues for size in range(least, _EDGE_LENGTHS.stop)):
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


def learn_gate(sentences: Iterable[Sentence], phenomena: Sequence[str]) -> Gate:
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
        for one in chain(*map(sentence.instances, phenomena)):
            cue = tuple(words[piece.token] for piece in one.cue)
            cues.add(cue)
            in_cues.update(cue)
            affixes.update(_affix_edges(sentence.tokens, one.cue))
    anchors = _anchors(cues, {word: count / seen[word] for word, count in in_cues.items()})
    unexplained = [word for word in anchors if affixes.isdisjoint(_edges(word))]
    stems = {f"^{word[:_STEM_LENGTH]}" for word in unexplained if len(word) >= _STEM_LENGTH}
    of_cues, of_all = (Counter(chain(*map(_edges, words))) for words in (unexplained, seen))
    shared = {
        edge for edge, count in of_cues.items() if count > max(1, _TELLING_SHARE * of_all[edge])
    }
    harmless = (word for word, count in fully_labelled.items() if count >= _HARMLESS_COUNT)
    return Gate(anchors, frozenset(affixes | stems | shared), frozenset(harmless) - anchors)


def _anchors(cues: Iterable[tuple[str, ...]], cue_share: dict[str, float]) -> frozenset[str]:
    """One word of each cue is enough: the *rather* of *rather than*."""
    anchors = {word for word, share in cue_share.items() if share >= _SURE_CUE_SHARE}
    for cue in sorted(cues, key=lambda one: (len(one), one)):
        best = max(cue, key=cue_share.__getitem__)
        if anchors.isdisjoint(cue) and cue_share[best] >= _LEAST_CUE_SHARE:
            anchors.add(best)
    return frozenset(anchors)


def _folded(token: str) -> str:
    return normalise([token])[0].casefold()


def _key(token: str) -> str:
    """One spelling for *n't*, *N’T* and *nt*. A symbol stays itself."""
    return _NON_WORD.sub("", _folded(token)) or _folded(token)


def _edges(word: str) -> set[str]:
    sizes = [size for size in _EDGE_LENGTHS if size <= len(word)]
    return {edge for size in sizes for edge in (f"^{word[:size]}", f"{word[-size:]}$")}


def _affix_edges(tokens: Sequence[str], cue: Part) -> Iterator[str]:
    """An affix that has been a cue is telling, however common it is."""
    longest = _EDGE_LENGTHS[-1]
    for token, text, start in cue:
        if start > 0:
            yield f"{_key(tokens[token][start:])[-longest:]}$"
        elif text != tokens[token]:
            yield f"^{_key(text)[:longest]}"
