"""From flat spans to instances: which cue each scope belongs to, where a corpus does not say."""

from collections.abc import Container, Sequence

from negation_parsing.annotation import FlatSpan, Negation, whole_tokens


def link(
    tokens: Sequence[str], spans: Sequence[FlatSpan], continuations: Container[FlatSpan] = ()
) -> list[Negation]:
    """An instance for each cue among `spans`, which are of one phenomenon and in text order.

    `continuations` are the spans that the corpus marks as resuming an earlier one after a gap.
    """
    cues = [span for span in spans if span.role == "cue"]
    scopes = [span for span in spans if span.role == "scope"]
    if not cues:
        return []
    # A scope that touches a cue is the surest, so those are settled before the others.
    cue_starting_at = {cue.start: cue for cue in cues}
    cue_ending_at = {cue.end: cue for cue in cues}
    owners = {
        scope: cue
        for scope in scopes
        if (cue := cue_ending_at.get(scope.start) or cue_starting_at.get(scope.end))
    }
    for index, scope in enumerate(scopes):
        if scope in owners:
            continue
        if index and scope in continuations:
            owners[scope] = owners[scopes[index - 1]]
        else:
            owners[scope] = _likeliest_cue(scope, cues, set(owners.values()))
    positions: dict[FlatSpan, list[int]] = {cue: [] for cue in cues}
    for scope, cue in owners.items():
        positions[cue] += range(scope.start, scope.end)
    return [
        Negation(whole_tokens(tokens, range(cue.start, cue.end)), whole_tokens(tokens, in_scope))
        for cue, in_scope in positions.items()
    ]


def _likeliest_cue(scope: FlatSpan, cues: list[FlatSpan], have_scope: set[FlatSpan]) -> FlatSpan:
    """Of the cues on either side, the nearer one that still lacks a scope, or else the later."""
    before = [cue for cue in cues if cue.end <= scope.start][-1:]
    after = [cue for cue in cues if cue.start >= scope.end][:1]
    lacking = [cue for cue in after + before if cue not in have_scope]
    if not lacking:
        return (after + before)[0]
    return min(lacking, key=lambda cue: max(cue.start - scope.end, scope.start - cue.end))
