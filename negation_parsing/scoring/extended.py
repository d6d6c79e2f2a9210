"""The extended suite: section 5.1 of Sineva's thesis, counted correctly."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from negation_parsing.annotation import Negation, Part
from negation_parsing.scoring.figures import Counts, Figures, ratio, scores
from negation_parsing.scoring.parts import (
    FreeParts,
    Instance,
    Items,
    Pair,
    items,
    pair_by_cue,
    without_punctuation,
)

DECIMALS = 2

_VIEWS = ("scope_{}", "scope_{}_no_punct", "event_{}")
_MATCHES = ("full_cue", "partial_cue", "no_cue")
_NAMES = {view: [view.format(match) for match in (*_MATCHES, "binary_labels")] for view in _VIEWS}
TOKEN_ROWS = ("cue", *(name for names in _NAMES.values() for name in names))
WHOLE_ROWS = (
    "cue",
    *(view.format(match) for view in _VIEWS for match in _MATCHES),
    "full_negation",
    "full_negation_no_punct",
)

# A whole part, or None where the annotator marked none. Removing punctuation can leave a part
# that is present and empty.
_Whole = Items | None


class WholeCounts(NamedTuple):
    """Counts of whole parts. A near miss is an `fn`, and a false positive only in the B scores."""

    tp: int
    fn: int
    fp_a: int
    fp_b: int


def prepare(negation: Negation) -> Instance:
    return Instance(items(negation.cue), trimmed(negation.scope), trimmed(negation.event))


def trimmed(part: Part) -> Items:
    """The part's items without final periods, since tokenisers disagree on that of *Mr.*"""
    return frozenset([(token, text.removesuffix(".") or text) for token, text, _ in part])


def equal_but_for_punctuation(first: Instance, second: Instance) -> bool:
    """Whether two instances' scopes and events differ in punctuation at most."""
    return not without_punctuation((first.scope ^ second.scope) | (first.event ^ second.event))


class Verdict:
    """Every row's counts for one sentence."""

    def __init__(self, gold: Sequence[Negation], system: Sequence[Negation]) -> None:
        self.gold = [prepare(negation) for negation in gold]
        self.system = [prepare(negation) for negation in system]
        self.pairs = pair_by_cue(self.gold, self.system)
        self.exact = [(g, s) for g, s in self.pairs if self.gold[g].cue == self.system[s].cue]
        self.tokens: dict[str, tuple[int, int, int]] = {}
        self.wholes: dict[str, WholeCounts] = {}

        both = self.gold, self.system
        cues = [[instance.cue for instance in side] for side in both]
        self.tokens["cue"] = _token_row(_pooled(*cues), *map(_size, cues))
        self.wholes["cue"] = _unpaired_row(*([cue or None for cue in side] for side in cues))
        self._count("scope_{}", *([instance.scope or None for instance in side] for side in both))
        self._count(
            "scope_{}_no_punct",
            *([without_punctuation(i.scope) if i.scope else None for i in side] for side in both),
        )
        self._count("event_{}", *([instance.event or None for instance in side] for side in both))

        exact = [(self.gold[g], self.system[s]) for g, s in self.exact]
        right = sum(g == s for g, s in exact)
        right_no_punct = sum(equal_but_for_punctuation(g, s) for g, s in exact)
        self.wholes["full_negation"] = self.full_negation_row(right)
        self.wholes["full_negation_no_punct"] = self.full_negation_row(right_no_punct)
        self.wrong = not len(gold) == right == len(system)
        self.wrong_no_punct = not len(gold) == right_no_punct == len(system)

    def full_negation_row(self, tp: int) -> WholeCounts:
        gold, system = len(self.gold), len(self.system)
        return WholeCounts(tp, gold - tp, system - len(self.pairs), system - tp)

    def counts(self) -> Counts:
        """The token rows, the whole-part rows, and the sentence itself twice: see `figures`."""
        sentence = (1, int(self.wrong), int(self.wrong_no_punct))
        return (
            *chain.from_iterable(self.tokens[name] for name in TOKEN_ROWS),
            *chain.from_iterable(self.wholes[name] for name in WHOLE_ROWS),
            *sentence,
            *(sentence if self.gold else (0, 0, 0)),
        )

    def _count(self, view: str, gold: list[_Whole], system: list[_Whole]) -> None:
        full_cue, partial_cue, no_cue, binary_labels = _NAMES[view]
        present = [part for part in gold if part], [part for part in system if part]
        sizes = _size(present[0]), _size(present[1])
        for name, pairs in (full_cue, self.exact), (partial_cue, self.pairs):
            shared = sum([len(a & b) for g, s in pairs if (a := gold[g]) and (b := system[s])])
            self.tokens[name] = _token_row(shared, *sizes)
            self.wholes[name] = _paired_row(gold, system, pairs, self.pairs)
        self.tokens[no_cue] = _token_row(_pooled(*present), *sizes)
        self.wholes[no_cue] = _unpaired_row(gold, system)
        gold_labels, system_labels = (frozenset().union(*side) for side in present)
        self.tokens[binary_labels] = _token_row(
            len(gold_labels & system_labels), len(gold_labels), len(system_labels)
        )


def _size(parts: Sequence[Items]) -> int:
    return sum(map(len, parts))


def _token_row(shared: int, gold: int, system: int) -> tuple[int, int, int]:
    return shared, gold - shared, system - shared


def _pooled(gold: Sequence[Items], system: Sequence[Items]) -> int:
    """How many items the sides share, an item counting once for each part that holds it."""
    if len(gold) <= 1 or len(system) <= 1:
        return len(frozenset().union(*gold) & frozenset().union(*system))
    return (Counter(chain(*gold)) & Counter(chain(*system))).total()


def _paired_row(
    gold: list[_Whole], system: list[_Whole], eligible: list[Pair], pairs: list[Pair]
) -> WholeCounts:
    """Count parts paired by cue. Only `eligible` pairs can be right; any can be a near miss."""
    tp = len([g for g, s in eligible if gold[g] is not None and gold[g] == system[s]])
    answered = len([g for g, s in pairs if gold[g] is not None and system[s] is not None])
    expected, given = len(gold) - gold.count(None), len(system) - system.count(None)
    return WholeCounts(tp, expected - tp, given - answered, given - tp)


def _unpaired_row(gold: list[_Whole], system: list[_Whole]) -> WholeCounts:
    """Count parts that are matched among themselves, whatever their cues."""
    expected = [part for part in gold if part is not None]
    given = [part for part in system if part is not None]
    missed, extra = _without(expected, given), _without(given, expected)
    near_misses = 0
    # A wrong part is a near miss of the missed part that it meets earliest in the sentence.
    free = FreeParts(missed)
    for part in extra:
        if touched := free.touching(part):
            free.take(touched[min(touched)])
            near_misses += 1
    return WholeCounts(len(given) - len(extra), len(missed), len(extra) - near_misses, len(extra))


def _without(parts: list[Items], matched: list[Items]) -> list[Items]:
    """`parts` in order, less the first copy of each of `matched`."""
    if parts == matched:
        return []
    copies = Counter(matched)
    kept = []
    for part in parts:
        copies[part] -= 1
        if copies[part] < 0:
            kept.append(part)
    return kept


NO_NEGATION = Verdict((), ()).counts()


def count(gold: Sequence[Negation], system: Sequence[Negation]) -> Counts:
    return Verdict(gold, system).counts() if gold or system else NO_NEGATION


def figures(counts: Sequence[int]) -> Figures:
    rest = iter(counts)
    tokens = {name: tuple(islice(rest, 3)) for name in TOKEN_ROWS}
    wholes = {name: WholeCounts(*islice(rest, 4)) for name in WHOLE_ROWS}
    sentences: Figures = {}
    for name in "sentences", "negation_sentences":
        sentences[name] = total = next(rest)
        for suffix in "", "_no_punct":
            sentences[f"{name}_with_errors{suffix}"] = wrong = next(rest)
            sentences[f"percent_correct_{name}{suffix}"] = ratio(total - wrong, total)
    return {
        "token_level": {name: scored_row(tp, fn, fp, fp) for name, (tp, fn, fp) in tokens.items()},
        "scope_level_a": {name: scored_row(*row) for name, row in wholes.items()},
        "scope_level_b": {
            name: scored_row(r.tp, r.fn, r.fp_b, r.fp_b) for name, r in wholes.items()
        },
        "sentences": sentences,
    }


def scored_row(tp: int, fn: int, fp: int, fp_b: int) -> Figures:
    counts = {"gold": tp + fn, "system": tp + fp_b, "tp": tp, "fp": fp, "fn": fn}
    return counts | scores(ratio(tp, tp + fp), ratio(tp, tp + fn))


def scored_rows(names: Sequence[str], counts: Sequence[int]) -> Figures:
    """Score a row for each name, from its three counts: the right, gold and system items."""
    rows = {}
    for index, name in enumerate(names):
        right, gold, system = counts[3 * index : 3 * index + 3]
        rows[name] = scored_row(right, gold - right, system - right, system - right)
    return rows
