"""Each rule on a small tree. A star marks the cue, or ends an affixal one. Model-labelled."""

import pytest
from nltk import Tree

from negation_parsing.annotation import NOT_IN_WORD, Piece
from negation_parsing.conversion import ADAPTED, MODIFIED, ORIGINAL, resolve
from negation_parsing.conversion.constituents import MAX_DEPTH
from negation_parsing.conversion.paths import Pattern, nearest
from negation_parsing.conversion.resolver import MAX_WORDS
from negation_parsing.conversion.trimming import Rule, leading
from negation_parsing.errors import InputError

WE = "(NP (PRP we))"
DID_NOT_SAIL = "(VP (VBD did) (RB not*) (VP (VB sail)))"
IT_BLEW = "(S (NP (PRP it)) (VP (VBD blew)))"


def run(marked, rules=MODIFIED):
    words = Tree.fromstring(marked).leaves()
    cue = tuple(Piece(i, word.partition("*")[0]) for i, word in enumerate(words) if "*" in word)
    return resolve(Tree.fromstring(marked.replace("*", "")), cue, rules)


def text(part):
    return " ".join(piece.text for piece in part)


PATTERNS = [
    (
        f"(NP (NNS crews) (SBAR (WHNP (WP who)) (S {DID_NOT_SAIL})))",
        "who did sail",
        "rb-relative",
    ),
    (f"(S {WE} {DID_NOT_SAIL})", "we did sail", "rb-predicate"),
    # The path starts at the nearest VP, which may lie above the cue's own clause.
    (
        f"(S {WE} (VP (VBD chose) (S (RB not*) (VP (TO to) (VP (VB sail))))))",
        "we chose to sail",
        "rb-predicate",
    ),
    (f"(S {WE} (ADVP (RB never*)) (VP (VBD sailed)))", "we sailed", "rb-clause"),
    (f"(S {WE} (VP (VBD rowed) (PP (IN in) (NP (DT no*) (NN haste)))))", "haste", "dt-in-pp"),
    (
        "(SBAR (WHADVP (WRB where)) (S (NP (DT no*) (NN tide)) (VP (VBZ runs))))",
        "where tide runs",
        "dt-wh",
    ),
    (f"(S {WE} (VP (VBD had) (NP (DT no*) (NN map))))", "we had map", "dt-clause"),
    # Only the nearest SBAR is asked for its WHADVP.
    (
        f"(SBAR (WHADVP (WRB when)) (S {WE} (VP (VBD saw) (SBAR (IN that) "
        "(S (NP (DT no*) (NN tide)) (VP (VBD ran)))))))",
        "tide ran",
        "dt-clause",
    ),
    (f"(S {WE} (VP (VBD Were) (ADJP (JJ un*fit))))", "we Were fit", "jj-predicate"),
    (f"(S {WE} (VP (VBP ’re) (ADJP (JJ un*fit))))", "we ’re fit", "jj-predicate"),
    (f"(S {WE} (VP (VBD felt) (ADJP (JJ un*fit))))", "we felt fit", "fallback"),
    (
        "(NP (NP (DT an) (JJ un*read) (NN note)) (PP (IN from) (NP (NNP Oslo))))",
        "an read note from Oslo",
        "jj-np-with-pp",
    ),
    (f"(S {WE} (VP (VBD ate) (NP (JJ un*salted) (NN cod))))", "salted cod", "jj-np"),
    (f"(S (INTJ (UH No*)) (, ,) {WE} (VP (VBD rowed)))", "", "uh-empty"),
    (f"(S {WE} (VP (VBD left) (PP (IN without*) (NP (NNS oars)))))", "oars", "in-pp"),
    (
        "(NP (NNS crews) (SBAR (WHNP (WDT that)) (S (VP (VBP try) "
        "(S (VP (TO to) (VP (VB lose) (NP (NN nothing*)))))))))",
        "that try to lose",
        "nn-relative",
    ),
    (f"(S {WE} (VP (VBD caught) (NP (NN nothing*))))", "we caught", "nn-clause"),
    (f"(SINV (CC Nor*) (VBD did) {WE} (VP (VB row)))", "did we row", "cc-inverted"),
    (f"(SQ (VBD did) {WE} (RB not*) (VP (VB row)))", "did we row", "fallback"),
    ("(RB not*)", "", "fallback"),
]


@pytest.mark.parametrize("tree, scope, pattern", PATTERNS)
def test_patterns(tree, scope, pattern):
    found = run(tree)
    assert (text(found.scope), found.fired) == (scope, (pattern,))


REMOVALS = [
    (f"(S (`` ``) {WE} {DID_NOT_SAIL} (. .))", "we did sail", "edge-punctuation edge-punctuation"),
    (f"(S {WE} (VP {DID_NOT_SAIL} (CC but) (VP (VBD slept))))", "we did sail", "later-conjuncts"),
    ("(S (NP (DT no*) (NN oar) (CC or) (NN mast)) (VP (VBD broke)))", "oar or mast broke", ""),
    (
        f"(S {WE} {DID_NOT_SAIL} (, ,) (SBAR (IN as) {IT_BLEW}))",
        "we did sail",
        "later-clause edge-punctuation",
    ),
    (f"(S {WE} {DID_NOT_SAIL} (SBAR (IN as) {IT_BLEW}))", "we did sail as it blew", ""),
    (
        f"(S {WE} {DID_NOT_SAIL} (, ,) (S (RB not) (VP (VBG daring))))",
        "we did sail , not daring",
        "",
    ),
    (f"(S (SBAR (IN As) {IT_BLEW}) {WE} {DID_NOT_SAIL})", "we did sail", "leading-sbar"),
    (f"(S (ADVP (RB Once) (RBR more)) {WE} {DID_NOT_SAIL})", "we did sail", "leading-advp"),
    (f"(S (INTJ (UH Oh) (JJ dear)) {WE} {DID_NOT_SAIL})", "we did sail", "leading-advp"),
    (f"(S (CC Yet) {WE} {DID_NOT_SAIL})", "we did sail", "leading-word"),
    (
        f"(S (NP (NNP Ida)) (, ,) {WE} {DID_NOT_SAIL})",
        "we did sail",
        "detached-np edge-punctuation",
    ),
    (
        f"(S {WE} {DID_NOT_SAIL} (, ,) (NP (NNP Ida)))",
        "we did sail",
        "detached-np edge-punctuation",
    ),
    (f"(S (PP (IN At) (NP (NN dusk))) {WE} {DID_NOT_SAIL})", "we did sail", "leading-pp"),
    (
        f"(S {WE} (VP (VP (VBD slept)) (CC and) {DID_NOT_SAIL}))",
        "we did sail",
        "earlier-conjuncts",
    ),
    (
        f"(S {WE} (, ,) (ADVP (RB though)) (, ,) {DID_NOT_SAIL})",
        "did sail",
        "detached-np edge-punctuation leading-advp edge-punctuation",
    ),
    (
        f"(S {WE} (VP (VBD did) (RB not*) (, ,) (ADVP (RB though)) (, ,) (VP (VB sail))))",
        "we did sail",
        "parenthetical",
    ),
    # A cue of several tokens falls back, and keeps to the stretch between two marks.
    (
        "(S (S (VP (VBN Tired))) (, ,) (NP (CC neither*) (NNP Ida) (CC nor*) (NNP Per)) "
        "(VP (VBD rowed) (: --) (ADJP (JJ odd))))",
        "Ida Per rowed",
        "window window",
    ),
]


@pytest.mark.parametrize("tree, scope, fired", REMOVALS)
def test_removals(tree, scope, fired):
    found = run(tree)
    assert (text(found.scope), " ".join(found.fired[1:])) == (scope, fired)


BINDS = "(NP (PRP it)) (VP (VBZ binds)"
ADAPTATIONS = [
    (
        f"(S {WE} (VP (VBD cut) (NP (NP (NNS ropes)) (VP (VBG lacking*) (NP (NNS cores))))))",
        "ropes cores",
        "reduced-relative",
    ),
    (
        "(NP (NNS crews) (SBAR (WHNP (WDT that)) (S (VP (VBP lack*) (NP (NNS oars))))))",
        "that oars",
        "vb-relative",
    ),
    (f"(SBAR (IN since) (S {WE} (VP (VBD failed*) (VP (VB sail)))))", "we sail", "vb-clause"),
    (
        f"(S {BINDS} (NP (NP (NN zinc)) (, ,) (CONJP (CC but) (RB not*)) (NP (NN iron)))))",
        "it binds iron",
        "contrasted-conjunct",
    ),
    (
        f"(S {BINDS} (NP (NP (NN zinc)) (, ,) (NP (RB not*) (NN iron)))))",
        "it binds iron",
        "contrasted-conjunct",
    ),
    (
        f"(S {BINDS} (NP (NP (NN zinc)) (CONJP (RB rather*) (IN than*)) (NP (NN iron)))))",
        "it binds iron",
        "contrasted-conjunct",
    ),
    (
        f"(S {BINDS} (PRN (-LRB- -LRB-) (NN data) (RB not*) (VBN shown) (-RRB- -RRB-))))",
        "data shown",
        "before-bracket",
    ),
    (
        f"(S {BINDS} (PP (IN in) (NP (NP (DT the) (NN absence*)) (PP (IN of) (NN salt))))))",
        "of salt",
        "before-noun",
    ),
    (
        f"(S (NP (NP (NNP Ida)) (, ,) (NP (NN skipper))) {DID_NOT_SAIL})",
        "Ida , skipper did sail",
        "rb-predicate",
    ),
]


@pytest.mark.parametrize("tree, scope, rule", ADAPTATIONS)
def test_each_adaptation_changes_a_scope(tree, scope, rule):
    found = run(tree, ADAPTED)
    assert text(found.scope) == scope != text(run(tree).scope) and rule in found.fired


def test_every_rule_has_a_case():
    tested = {case[2] for case in PATTERNS} | {name for c in REMOVALS for name in c[2].split()}
    tested |= {case[2] for case in ADAPTATIONS}
    for rules in MODIFIED, ADAPTED:
        assert {rule.name for rule in (*rules.patterns, *rules.trims, *rules.cuts)} <= tested


@pytest.mark.parametrize(
    "tree, scope, pattern",
    [
        (PATTERNS[0][0], "did sail", "rb-predicate"),
        (f"(SBAR (WHADVP (WRB why)) {DID_NOT_SAIL})", "why did sail", "rb-wh"),
        (
            f"(S (PP (IN At) (NP (NN dusk))) {WE} {DID_NOT_SAIL})",
            "At dusk we did sail",
            "rb-predicate",
        ),
    ],
)
def test_the_original_rules(tree, scope, pattern):
    found = run(tree, ORIGINAL)
    assert (text(found.scope), found.fired) == (scope, (pattern,))


@pytest.mark.parametrize(
    "word, cue, stem",
    [
        ("Unsalted", Piece(1, "Un"), [Piece(1, "salted", 2)]),
        ("non-stop", Piece(1, "non"), [Piece(1, "stop", 4)]),
        ("windless", Piece(1, "less", 4), [Piece(1, "wind")]),
        ("aimlessly", Piece(1, "less", 3), [Piece(1, "aim")]),
        ("half-unread", Piece(1, "un", 5), [Piece(1, "read", 7)]),
        ("didn't", Piece(1, "n't", 3), [Piece(1, "did")]),
        ("windless", Piece(1, "without", NOT_IN_WORD), []),
    ],
)
def test_a_stem_is_in_the_scope_but_not_in_its_left_part(word, cue, stem):
    found = resolve(Tree.fromstring(f"(NP (DT a) (JJ {word}) (NN day))"), (cue,))
    assert found.scope == (Piece(0, "a"), *stem, Piece(2, "day"))
    assert found.left == (Piece(0, "a"),)


def test_function_tags_and_traces_are_ignored_and_tokens_spell_the_scope():
    tree = Tree.fromstring(
        "( (S-TPC=2 (NP-SBJ-1 (NNS oars) (PRN (-LRB- -LRB-) (CD two) (-RRB- -RRB-))) "
        "(VP (VBD were) (RB not) (VP (VBN lost) (NP (-NONE- *-1))))))"
    )
    tokens = "Oars ( two ) were not lost".split()
    found = resolve(tree, (Piece(5, "not"),), tokens=tokens)
    assert (text(found.scope), found.fired) == ("Oars ( two ) were lost", ("rb-predicate",))


def test_a_rule_set_takes_further_entries_and_gives_some_up():
    tree = f"(S (CC Yet) {WE} (VP (VBD failed*) (PP (IN at) (NP (PRP it)))))"
    verbs = MODIFIED.extended([Pattern("vbd-vp", "VBD", [nearest("VP")])])
    assert (text(run(tree, verbs).scope), run(tree, verbs).fired) == ("at it", ("vbd-vp",))
    subjectless = MODIFIED.extended(trims=[Rule("subject", leading("NP"))])
    assert run(tree, subjectless).fired == ("fallback", "leading-word", "subject")
    assert text(run(tree, MODIFIED.without("leading-word")).left) == "Yet we"
    with pytest.raises(InputError, match="unknown rule 'leading'"):
        MODIFIED.without("leading")


def nested(depth):
    tree = Tree("RB", ["not"])
    for _ in range(depth - 1):
        tree = Tree("S", [tree])
    return tree


def test_the_limits_themselves_are_allowed():
    assert resolve(nested(MAX_DEPTH), (Piece(0, "not"),)).fired == ("rb-clause",)
    long = Tree("S", [Tree("RB", ["not"]), *[Tree(",", [","])] * (MAX_WORDS - 1)])
    assert resolve(long, (Piece(0, "not"),)).scope == ()


@pytest.mark.parametrize(
    "tree, cue, tokens, message",
    [
        (nested(MAX_DEPTH + 1), [0], None, "nested more than 200"),
        (Tree("S", [nested(1)] * (MAX_WORDS + 1)), [0], None, "at most 1000 words"),
        (nested(2), [1], None, "cue must be among"),
        (nested(2), [], None, "cue must be among"),
        (nested(2), [0], ["not", "so"], "has 1 words, and its sentence 2"),
        (Tree("S", ["not", "so"]), [0], None, "word 0 has no tag"),
    ],
    ids=range(6),
)
def test_refusals(tree, cue, tokens, message):
    with pytest.raises(InputError, match=message):
        resolve(tree, tuple(Piece(token, "not") for token in cue), tokens=tokens)
