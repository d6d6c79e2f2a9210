import graphlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.annotation import Negation, Piece, Sentence, Syntax, whole_tokens
from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError
from negation_parsing.mappings import END, START, Affixes, Mapping, NestedMapping

SYNTACTIC = "syntactic syntactic_direct"
NAMES = f"direct nested span_like simple_span {SYNTACTIC}".split()

every = pytest.mark.parametrize("name", NAMES)
syntactic = pytest.mark.parametrize("name", SYNTACTIC.split())


def tree_of(heads):
    return Syntax(tuple(heads), ("dep",) * len(heads))


def sentence_of(text, *negations, heads=None):
    """Each negation is its cue, scope and event, as tokens counted from 1.

    Without `heads`, every token is a root.
    """
    tokens = tuple(text.split())
    return Sentence(
        tokens,
        tuple(
            Negation(*(whole_tokens(tokens, (number - 1 for number in part)) for part in parts))
            for parts in negations
        ),
        syntax=tree_of(heads or [0] * len(tokens)),
    )


def graph_of(arcs):
    """From ``0>5 CUE; 5>1,2 S``."""
    graph = {}
    for group in arcs.split(";"):
        head, dependents, label = group.replace(">", " ").split()
        graph.update({(int(head), int(dependent)): label for dependent in dependents.split(",")})
    return graph


DOOR = sentence_of(
    "The old man did not open the heavy door",
    ([5], [1, 2, 3, 4, 6, 7, 8, 9], [6]),
    heads=[3, 3, 6, 6, 6, 0, 9, 9, 6],
)
LEFT = sentence_of("She left and did not return", ([5], [1, 4, 6], [6]), heads=[2, 0, 6, 6, 6, 2])
LATE = sentence_of(
    "I did not say that he was never late",
    ([3], [1, 2, 4, 5, 6, 7, 8, 9], [4]),
    ([8], [6, 7, 9], [9]),
    heads=[4, 4, 4, 0, 9, 9, 9, 9, 4],
)
NEITHER = sentence_of("neither tea nor jam", ([1, 3], [2, 4], []))
MUTUAL = sentence_of("not never seen", ([1], [2, 3], []), ([2], [1, 3], []))
DEEP = sentence_of("no not never seen", ([1], [2, 3, 4], []), ([2], [3, 4], []), ([3], [4], []))
SAME_START = sentence_of(
    "the cat was not fed and never left",
    ([4], [1, 2, 3, 5], [5]),
    ([7], [1, 2, 8], [8]),
    heads=[2, 5, 5, 5, 0, 8, 8, 5],
)
STARTS_ON_CUE = sentence_of(
    "not never seen at all", ([1], [2, 3, 4, 5], []), ([2], [3, 4, 5], []), heads=[2, 3, 0, 5, 3]
)
EVENTS = sentence_of("no very good tea or fresh jam", ([1], range(2, 8), [4, 7]))
CHAIN = sentence_of("we saw no ships there", ([3], [1, 2, 4, 5], [4]), heads=[2, 0, 4, 2, 2])
GAP = sentence_of("not fed , ducks say , today", ([1], [2, 4, 7], []), heads=[2, 0, 5, 5, 2, 5, 4])
MEANS = sentence_of("by no means cheap", ([1, 2, 3], [4], []), heads=[3, 3, 4, 0])
SHARED = sentence_of(
    "we tried selling neither tea , never jam",
    ([4], [1, 2, 3, 5], []),
    ([7], [1, 2, 3, 8], []),
    heads=[2, 0, 2, 5, 3, 8, 8, 3],
)


@pytest.mark.parametrize(
    "names, sentence, arcs",
    [
        ("direct nested", DOOR, "0>5 CUE; 5>6 E; 5>1,2,3,4,7,8,9 S"),
        ("direct nested", LEFT, "0>5 CUE; 5>6 E; 5>1,4 S"),
        ("direct", LATE, "0>3,8 CUE; 3>4 E; 3>1,2,5,6,7,8,9 S; 8>9 E; 8>6,7 S"),
        ("nested", LATE, "0>3,8 CUE; 3>4 E; 3>1,2,5,8 S; 8>9 E; 8>6,7 S"),
        ("direct nested", NEITHER, "0>1 CUE; 1>3 M; 1>2,4 S"),
        ("direct nested", MUTUAL, "0>1,2 CUE; 1>2,3 S; 2>1,3 S"),
        ("nested", DEEP, "0>1,2,3 CUE; 1>2 S; 2>3 S; 3>4 S"),
        ("span_like", DOOR, "0>5 CUE; 5>6 E; 5>1,7 S; 1>4 S; 7>9 S"),
        ("span_like simple_span", LEFT, "0>5 CUE; 5>6 E; 5>1,4 S"),
        ("span_like simple_span", MEANS, "0>1 CUE; 1>2,3 M; 1>4 S"),
        ("span_like", LATE, "0>3,8 CUE; 3>4 E; 3>1,5 S; 1>2 S; 5>9 S; 8>9 E; 8>6 S; 6>7 S"),
        ("span_like", SAME_START, "0>4,7 CUE; 4>5 E; 7>8 E; 4>1,3 S; 7>1 S; 1>2 S"),
        ("span_like", STARTS_ON_CUE, "0>1,2 CUE; 1>2,3 S; 2>3 S; 3>5 S"),
        ("span_like", EVENTS, "0>1 CUE; 1>4,7 E; 1>2 S; 2>7 S"),
        ("simple_span", DOOR, "0>5 CUE; 5>6 E; 5>1 START; 5>9 END"),
        ("simple_span", EVENTS, "0>1 CUE; 1>4,7 E; 1>2 START; 1>6 END"),
        ("simple_span", NEITHER, "0>1 CUE; 1>3 M; 1>2 START; 1>4 END"),
        ("simple_span", SHARED, "0>4,7 CUE; 4>1 START; 4>5 END; 7>1 START; 7>3 END; 7>8 S"),
        (SYNTACTIC, DOOR, "0>5 CUE; 5>6 E; 6>3,4,9 S; 3>1,2 S; 9>7,8 S"),
        ("syntactic", LEFT, "0>5 CUE; 5>6 E; 6>1,4 S"),
        ("syntactic_direct", LEFT, "0>5 CUE; 5>6 E; 6>4 S; 5>1 S"),
        (SYNTACTIC, CHAIN, "0>3 CUE; 3>4 E; 4>2 S; 2>1,5 S"),
        (SYNTACTIC, MEANS, "0>1 CUE; 1>2,3 M; 1>4 S"),
        ("syntactic", GAP, "0>1 CUE; 1>2 S; 2>4 S; 4>7 S"),
        ("syntactic_direct", GAP, "0>1 CUE; 1>2,4 S; 4>7 S"),
        ("syntactic", LATE, "0>3,8 CUE; 3>4 E; 4>1,2,5,8 S; 8>9 E; 9>6,7 S"),
        ("syntactic_direct", LATE, "0>3,8 CUE; 3>4 E; 4>1,2 S; 3>5,8 S; 8>9 E; 9>6,7 S"),
        (SYNTACTIC, STARTS_ON_CUE, "0>1,2 CUE; 1>2 S; 2>3 S; 3>5 S; 5>4 S"),
        ("syntactic", SAME_START, "0>4,7 CUE; 4>5 E; 7>8 E; 5>2,3 S; 8>2 S; 2>1 S"),
        (SYNTACTIC, SHARED, "0>4,7 CUE; 4>5 S; 7>8 S; 5>2 S; 8>2 S; 2>1,3 S"),
    ],
)
def test_worked_examples(names, sentence, arcs):
    for mapping in map(Mapping.by_name, names.split()):
        assert mapping.encode(sentence) == graph_of(arcs)
        assert mapping.decode(sentence.tokens, graph_of(arcs)) == sentence.negations


@every
@pytest.mark.parametrize("label", ["E", "S"])
def test_an_affix_is_a_self_loop(name, label):
    stem = (Piece(0, "kind", 2),)
    sentence = Sentence(("unkind",), (Negation((Piece(0, "un"),), stem, stem * (label == "E")),))
    sentence = replace(sentence, syntax=tree_of([0]))
    assert Mapping.by_name(name).encode(sentence) == {(0, 1): "CUE", (1, 1): label}
    assert Mapping.by_name(name).count_lost(sentence) == 0


@every
def test_a_scope_over_its_own_cue_is_no_self_loop(name):
    sentence = sentence_of("none came", ([1], [1, 2], []))
    assert Mapping.by_name(name).encode(sentence) == graph_of("0>1 CUE; 1>2 S")


@pytest.mark.parametrize("name", ["direct", "nested"])
def test_post_processing_drops_what_no_cue_explains(name):
    sentence = sentence_of("not so good", ([1], [2], []))
    graph = graph_of("0>1 CUE; 1>1,2,7 S; 2>3 S; 0>3 S; 3>2 CUE")
    assert Mapping.by_name(name).decode(sentence.tokens, graph) == sentence.negations


@pytest.mark.parametrize(
    "names, arcs, scope, event",
    [
        ("span_like", "5>3 S; 3>4,7 S; 7>9 S", [3, 4, 6, 7], []),
        ("span_like", "5>4 S; 4>1 S; 6>7 S", [4], []),
        ("span_like", "5>6 E; 6>7 S", [6], [6]),
        ("span_like", "5>6 S; 6>7 E", [6, 7], [7]),
        ("simple_span", "5>4 START", [4, 6, 7], []),
        ("simple_span", "5>6 START", [6, 7], []),
        ("simple_span", "5>7 END", [6, 7], []),
        ("simple_span", "5>4 END", [3, 4], []),
        ("simple_span", "5>3,4 START; 5>6,7 END", [3, 4, 6, 7], []),
        ("simple_span", "5>1 START; 5>2,7 END", [1, 2, 6, 7], []),
        ("simple_span", "5>6 END; 5>9 START", [6, 9], []),
        ("simple_span", "4>6 START; 4>7 END", [], []),
        (SYNTACTIC, "5>6 S; 6>7 E; 7>5,6 S; 6>6 E", [6, 7], [7]),
        (SYNTACTIC, "5>6 S; 3>4,6 S; 4>3 E", [6], []),
    ],
)
def test_imperfect_graphs(names, arcs, scope, event):
    sentence = sentence_of("Well , it is unkind to him , yes", ([5], scope, event))
    for mapping in map(Mapping.by_name, names.split()):
        assert mapping.decode(sentence.tokens, graph_of(f"0>5 CUE; {arcs}")) == sentence.negations


@syntactic
def test_only_a_negation_needs_a_tree(name):
    mapping = Mapping.by_name(name)
    assert mapping.encode(Sentence(DOOR.tokens)) == {}
    with pytest.raises(InputError, match="^a.txt:3: .*needs a dependency tree.*`trees`.*--trees"):
        mapping.encode(replace(DOOR, syntax=None, location="a.txt:3"))
    with pytest.raises(InputError, match="the tree has 6 words, and the sentence 9"):
        mapping.encode(replace(DOOR, syntax=LEFT.syntax))


@pytest.mark.parametrize(
    "names, before, after",
    [
        ("direct nested", "4>3 S; 4>8 E", "2>3 S; 2>8 E"),
        ("direct nested", "5>4 S; 6>7 S", "2>4 S; 8>7 S"),
        ("direct nested", "2>3 E; 4>2,3,4 S", "2>3 E; 4>4 S"),
        ("direct nested", "2>6 M; 6>7 S; 4>5 M", "2>6 M; 2>7 S; 4>5 M"),
        ("simple_span", "4>3 START; 4>7 END", "2>3 START; 2>7 END"),
        ("span_like", "6>7 S", "8>6 S; 6>7 S"),
        (SYNTACTIC, "7>3 E; 3>1 S", "8>7 S; 7>3 E; 3>1 S"),
        (SYNTACTIC, "4>5 S; 5>3,4 S; 3>1 S", "2>4 S; 4>5 S; 5>3,4 S; 3>1 S"),
        (SYNTACTIC, "2>3 S; 4>3 S; 6>6 E", "2>3,4 S; 4>3 S; 6>6 E"),
    ],
)
def test_orphans_go_to_the_nearest_cue(names, before, after):
    for mapping in map(Mapping.by_name, names.split()):
        graph = graph_of(f"0>2,8 CUE; {before}")
        assert mapping.attach_orphans(9, graph) == graph_of(f"0>2,8 CUE; {after}")
        assert graph == graph_of(f"0>2,8 CUE; {before}")


@every
def test_orphans_stay_dropped_without_a_cue(name):
    mapping = Mapping.by_name(name)
    assert mapping.decode(DOOR.tokens, mapping.attach_orphans(9, graph_of("1>2 S; 2>3 E"))) == ()


def test_an_own_mapping_may_point_its_arcs_at_the_cue():
    class Inward(NestedMapping):
        only_cues_are_heads = False

    graph = graph_of("0>2 CUE; 1>2 S; 4>5 S")
    assert Inward().attach_orphans(5, graph) == graph | graph_of("2>4 S")


@every
def test_a_very_long_sentence(name):
    length = 10_000
    heads = [*range(2, length + 1), 0]
    sentence = sentence_of("a " * length, ([1], range(2, length + 1), [9]), heads=heads)
    mapping = Mapping.by_name(name)
    assert mapping.count_lost(sentence) == 0
    chain = {(0, 1): "CUE"} | {(token, token + 1): "S" for token in range(2, length)}
    added = mapping.attach_orphans(length, chain).keys() - chain.keys()
    assert len(added) == (length - 2 if mapping.only_cues_are_heads else 1)


WORDS = ["not", "unkind", "tirelessly", "non-stop", "un", "less", "İnk", ".", ""]


@st.composite
def graphs(draw):
    tokens = draw(st.lists(st.sampled_from(WORDS), max_size=6))
    nodes = st.integers(-1, len(tokens) + 1)
    labels = st.sampled_from([*Mapping.labels, START, END, "other"])
    graph = draw(st.dictionaries(st.tuples(nodes, nodes), labels, min_size=4, max_size=25))
    return tokens, graph | {(0, node): "CUE" for node in draw(st.sets(nodes))}


def characters(part):
    return {(piece.token, offset) for piece in part for offset in range(piece.start, piece.end)}


@every
@given(graphs(), st.booleans())
def test_any_graph_decodes_to_valid_negations(name, example, attach):
    tokens, graph = example
    mapping = Mapping.by_name(name)
    negations = mapping.decode(
        tokens, mapping.attach_orphans(len(tokens), graph) if attach else graph
    )
    assert len(negations) == sum(graph.get((0, t + 1)) == "CUE" for t in range(len(tokens)))
    starts = [negation.cue[0].token for negation in negations]
    assert starts == sorted(starts)
    for negation in negations:
        for part in negation.cue, negation.scope, negation.event:
            positions = [piece.token for piece in part]
            assert positions == sorted(set(positions))
            assert all(p.token >= 0 and tokens[p.token][p.start : p.end] == p.text for p in part)
        assert not characters(negation.cue) & characters(negation.scope)
        assert set(negation.event) <= set(negation.scope)


@every
@given(graphs())
def test_decoding_ignores_what_no_cue_reaches(name, example):
    tokens, graph = example
    reached = {node for node in range(1, len(tokens) + 1) if graph.get((0, node)) == "CUE"}
    for _ in tokens:
        reached |= {dependent for head, dependent in graph if head in reached}
    kept = {arc: label for arc, label in graph.items() if arc[0] in reached | {0}}
    mapping = Mapping.by_name(name)
    assert mapping.decode(tokens, graph) == mapping.decode(tokens, kept)


@st.composite
def sentences(draw, nesting=False):
    """Any scopes of distinct cues, on any forest. With `nesting`, a cue brings its whole scope."""
    nodes = range(1, 9)
    order = draw(st.permutations(nodes))
    heads = {node: draw(st.sampled_from([*order[:i], 0])) for i, node in enumerate(order)}
    cues = draw(st.lists(st.sampled_from(nodes), min_size=1, max_size=3, unique=True))
    scopes = {}
    for cue in cues:
        scope = {node for node in nodes if draw(st.booleans())} - {cue}
        if nesting:
            scope -= set(cues) - scopes.keys()
            scope = scope.union(*(scopes[inner] for inner in scope & scopes.keys()))
        scopes[cue] = scope
    parts = [
        ([cue], scope, scope & draw(st.sets(st.sampled_from(nodes))))
        for cue, scope in sorted(scopes.items())
    ]
    return sentence_of("a b c d e f g h", *parts, heads=[heads[node] for node in nodes])


@pytest.mark.parametrize("name", ["direct", "span_like", "simple_span"])
@given(sentences())
def test_any_scopes_of_distinct_cues_survive(name, sentence):
    assert Mapping.by_name(name).count_lost(sentence) == 0


@syntactic
@given(sentences(nesting=True))
def test_nested_and_shared_scopes_survive_on_any_tree_without_a_cycle(name, sentence):
    mapping = Mapping.by_name(name)
    assert mapping.count_lost(sentence) == 0
    sorter = graphlib.TopologicalSorter()
    for head, dependent in mapping.encode(sentence):
        sorter.add(dependent, head)
    assert next(sorter.static_order()) == 0


@syntactic
def test_an_outer_event_inside_an_inner_scope_leads_to_no_inner_event(name):
    parts = ([1], [2, 3, 4, 5], [3]), ([2], [3, 4, 5], [5])
    sentence = sentence_of("not never seen to fail", *parts, heads=[3, 3, 0, 3, 4])
    assert Mapping.by_name(name).count_lost(sentence) == 0


@syntactic
def test_cues_in_each_others_scope_survive_inside_a_third(name):
    parts = ([1], [2, 3, 4], []), ([2], [3, 4], []), ([3], [2, 4], [])
    sentence = sentence_of("no not never seen", *parts, heads=[4, 4, 4, 0])
    assert Mapping.by_name(name).count_lost(sentence) == 0


@every
@given(sentences())
def test_an_encoded_graph_has_known_labels_and_no_orphans(name, sentence):
    mapping = Mapping.by_name(name)
    graph = mapping.encode(sentence)
    assert set(graph.values()) <= set(mapping.labels)
    assert mapping.attach_orphans(len(sentence.tokens), graph) == graph


def test_spans_lose_only_the_faulty_cells_of_conan_doyle(corpora):
    corpus = read_corpus(f"{corpora}/starsem-st-2012-data/cd-sco/corpus#train")
    assert sum(len(sentence.negations) for sentence in corpus) == 984
    for name in "span_like", "simple_span":
        assert sum(map(Mapping.by_name(name).count_lost, corpus)) == 5


@pytest.mark.parametrize(
    "word, expected",
    [
        ("Unkind", ("Un", "kind")),
        ("non-stop", ("non", "stop")),
        ("tirelessness", ("less", "tire")),
        ("impressionless", ("less", "impression")),
        ("less", None),
        ("never", None),
    ],
)
def test_english_affixes(word, expected):
    pieces = Affixes().split(0, word)
    assert (pieces and tuple(piece.text for piece in pieces)) == expected


@every
def test_custom_affixes(name):
    german = Mapping.by_name(name, Affixes(prefixes=[], suffixes=["los"], endings=["e", "en"]))
    loop = {(0, 1): "CUE", (1, 1): "S"}
    assert german.decode(["endlosen"], loop) == (
        Negation((Piece(0, "los", 3),), (Piece(0, "end"),)),
    )
    assert german.decode(["unkind"], loop) == (Negation((Piece(0, "unkind"),)),)


@pytest.mark.parametrize("prefixes", ["un", [""], [1]])
def test_affixes_are_checked(prefixes):
    with pytest.raises(ValueError, match="prefixes must be a list"):
        Affixes(prefixes=prefixes)
