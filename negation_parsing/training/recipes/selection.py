"""Which sentences of the raw text are worth a teacher's time."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from negation_parsing.decoding.gate import Gate
from negation_parsing.training.recipes.raw_text import RawSentence

# Fiction is ConanDoyle-neg's own domain, where the teacher's scopes and events are at their best.
_SENTENCES_OF_DOMAIN = {"fiction": 50_000, "clinical": 18_000, "biomedical": 6000}
_SENTENCES_OF_OTHER_DOMAIN = 12_000
# A domain's shares: sentences with a usual negation cue, with another word that could be some
# phenomenon's cue, and with neither.
_SHARES = {"negation": 0.7, "possible": 0.22, "plain": 0.08}
# Most are short, which is cheap. One in this many may be of any length.
_MOST_WORDS, _ANY_LENGTH_ONE_IN = 32, 4


def choose(
    text: Sequence[RawSentence],
    negation_cues: Collection[str],
    gate: Gate,
    sentences_of_domain: Mapping[str, int] = _SENTENCES_OF_DOMAIN,
) -> list[RawSentence]:
    """In the order of their keys, which mixes the domains."""
    taken: Counter[tuple[str, str]] = Counter()
    chosen = []
    for raw in sorted(text):
        if raw.text.count(" ") >= _MOST_WORDS and int(raw.key, 16) % _ANY_LENGTH_ONE_IN:
            continue
        tokens = raw.tokenised().tokens
        if any(token.lower() in negation_cues for token in tokens):
            kind = "negation"
        else:
            kind = "possible" if gate.admits(tokens) else "plain"
        quota = sentences_of_domain.get(raw.domain, _SENTENCES_OF_OTHER_DOMAIN) * _SHARES[kind]
        if taken[raw.domain, kind] < quota:
            taken[raw.domain, kind] += 1
            chosen.append(raw)
    return chosen
