"""The suites derive most counts by subtraction. Here each is counted case by case instead."""

import re
from collections import Counter, defaultdict

from hypothesis import assume, given
from hypothesis import strategies as st

from negation_parsing.scoring import score

CUE, SCOPE, EVENT = range(3)
NOTHING = (set(), set(), set())


def places(part):
    return {token for token, _ in part}


def words(part):
    return {item for item in part if re.search(r"\w", item[1])}


def parts(sentence):
    return [
        [{(piece.token, piece.text) for piece in part} for part in (n.cue, n.scope, n.event)]
        for n in sentence.negations
    ]


def rows_of(gold, system, role=CUE):
    """Pairs, with `NOTHING` opposite an unpaired instance."""
    free = list(system)
    for instance in gold:
        index = next(
            (i for i, s in enumerate(free) if places(s[role]) & places(instance[role])), None
        )
        yield instance, NOTHING if index is None else free.pop(index)
    yield from ((NOTHING, instance) for instance in free)


def count_tokens(row, gold, system):
    row.update(tp=len(gold & system), fn=len(gold - system), fp=len(system - gold))


def official_sentence(rows, gold_sentence, system_sentence):
    gold, system = parts(gold_sentence), parts(system_sentence)
    for instance in gold + system:
        instance[SCOPE] = {
            (token, re.sub(r"^([A-Za-z0-9_]+)\..*", r"\1", text))
            for token, text in instance[SCOPE]
            if gold_sentence.tags[token] not in (",", "-LRB-")
        }
    for g, s in rows_of(gold, system):
        rows["cues"]["fp" if g is NOTHING else "tp" if g[CUE] == s[CUE] else "fn"] += 1
        rows["full_negation"]["fp" if g is NOTHING else "tp" if g == s else "fn"] += 1
        count_tokens(rows["scope_tokens"], g[SCOPE], s[SCOPE])
        if g[SCOPE] or s[SCOPE]:
            verdict = "fp" if not g[SCOPE] else "tp" if g[SCOPE] == s[SCOPE] else "fn"
            rows["scopes_no_cue_match"][verdict] += 1
            if g is NOTHING or g[CUE] == s[CUE]:
                rows["scopes_cue_match"][verdict] += 1
            elif g[SCOPE]:
                rows["scopes_cue_match"]["fn"] += 1
    for g, s in rows_of(gold, system, EVENT):
        if not g[EVENT]:
            rows["negated"]["fp"] += bool(s[EVENT])
        elif g[EVENT] == s[EVENT]:
            rows["negated"]["tp"] += 1
        elif s is NOTHING or s is not system[-1]:
            rows["negated"]["fn"] += 1


@given(data=st.data())
def test_official(aligned, data):
    gold, system = data.draw(aligned)
    assume(any(sentence.negations for sentence in gold))
    rows = defaultdict(Counter)
    for pair in zip(gold, system, strict=True):
        official_sentence(rows, *pair)
    rows["scopes_no_cue_match"]["tp"] = rows["scopes_cue_match"]["tp"]
    for name, row in score(gold, system, suite="official").figures["rows"].items():
        for key in "tp", "fp", "fn":
            assert row[key] == rows[name.removesuffix("_b")][key], (name, key)


def count_without_cues(row, gold, system, a_row):
    system, missed = list(system), []
    for part in gold:
        if part in system:
            system.remove(part)
            row["tp"] += 1
        else:
            missed.append(part)
    row.update(fn=len(missed), b=len(system))
    for part in system:
        met = [
            candidate
            for token in sorted(places(part))
            for candidate in missed
            if token in places(candidate)
        ]
        if met:
            missed.remove(met[0])
        else:
            a_row["a"] += 1


def count_part(tokens, wholes, name, role, view, gold, system, published):
    for g, s in rows_of(gold, system):
        expected, found = view(g[role]), view(s[role])
        paired = g is not NOTHING and s is not NOTHING
        for match, eligible in ("full_cue", g[CUE] == s[CUE]), ("partial_cue", paired):
            row = name.format(match)
            count_tokens(tokens[row], expected, found if eligible else set())
            count_tokens(tokens[row], set(), set() if eligible else found)
            if not g[role] and not s[role]:
                continue
            if eligible and expected == found and (published or (g[role] and s[role])):
                wholes[row]["tp"] += 1
            else:
                wholes[row].update(fn=int(bool(g[role])), b=int(bool(s[role])), a=int(not g[role]))
    sides = [
        [view(instance[role]) for instance in side if instance[role]] for side in (gold, system)
    ]
    pools = [[item for part in side for item in part] for side in sides]
    numbered = [{(x, pool[:i].count(x)) for i, x in enumerate(pool)} for pool in pools]
    row = name.format("no_cue")
    count_tokens(tokens[row], *numbered)
    count_tokens(tokens[name.format("binary_labels")], *map(set, pools))
    misbooked = published and row == "scope_no_cue_no_punct"
    count_without_cues(wholes[row], *sides, wholes["event_no_cue" if misbooked else row])


def extended_sentence(tokens, wholes, wrong, gold, system, published):
    for instance in gold + system:
        for role in SCOPE, EVENT:
            instance[role] = {
                (token, re.sub(r"(?<=.)\.$", "", text)) for token, text in instance[role]
            }
    for name, role, view in [
        ("cue_{}", CUE, set),
        ("scope_{}", SCOPE, set),
        ("scope_{}_no_punct", SCOPE, words),
        ("event_{}", EVENT, set),
    ]:
        count_part(tokens, wholes, name, role, view, gold, system, published)
    for suffix, view in ("", set), ("_no_punct", words):
        row, errors = wholes[f"full_negation{suffix}"], 0
        for g, s in rows_of(gold, system):
            cue_fits = g[CUE] == s[CUE] or (published and suffix)
            if g is NOTHING:
                row.update("ab")
            elif s is NOTHING:
                row["fn"] += 1
                if published and system:
                    continue
            elif cue_fits and all(view(g[role]) == view(s[role]) for role in (SCOPE, EVENT)):
                row["tp"] += 1
                continue
            else:
                row.update(["fn", "b"])
            errors += 1
        wrong[f"sentences_with_errors{suffix}"] += bool(errors)
        wrong[f"negation_sentences_with_errors{suffix}"] += bool(errors and gold)


@given(data=st.data(), published=st.booleans())
def test_extended(aligned, data, published):
    gold, system = data.draw(aligned)
    tokens, wholes, wrong = defaultdict(Counter), defaultdict(Counter), Counter()
    for expected, found in zip(gold, system, strict=True):
        extended_sentence(tokens, wholes, wrong, parts(expected), parts(found), published)
    tokens["cue"], wholes["cue"] = tokens["cue_no_cue"], wholes["cue_no_cue"]
    figures = score(gold, system, as_published=published).figures
    for table, rows, fp in [
        ("token_level", tokens, "fp"),
        ("scope_level_a", wholes, "a"),
        ("scope_level_b", wholes, "b"),
    ]:
        for name, row in figures[table].items():
            literal = rows[name]["tp"], rows[name][fp], rows[name]["fn"]
            assert (row["tp"], row["fp"], row["fn"]) == literal, (table, name)
    assert wrong.items() <= figures["sentences"].items()
