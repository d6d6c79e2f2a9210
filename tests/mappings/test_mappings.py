import pytest
from hypothesis import given
from hypothesis import strategies as st

from negation_parsing.annotation import Negation, Piece, Sentence, whole_tokens
from negation_parsing.mappings import Affixes, Mapping

both = pytest.mark.parametrize("name", ["direct", "nested"])


def sentence_of(text, *negations):
    """Each negation is its cue, scope and event, as tokens counted from 1."""
    tokens = tuple(text.split())
    return Sentence(
        tokens,
        tuple(
            Negation(*(whole_tokens(tokens, (number - 1 for number in part)) for part in parts))
            for parts in negations
        ),
    )


def graph_of(arcs):
    """From ``0>5 CUE; 5>1,2 S``."""
    graph = {}
    for group in arcs.split(";"):
        head, dependents, label = group.replace(">", " ").split()
        graph.update({(int(head), int(one)): label for one in dependents.split(",")})
    return graph


DOOR = sentence_of("The old man did not open the heavy door", ([5], [1, 2, 3, 4, 6, 7, 8, 9], [6]))
LEFT = sentence_of("She left and did not return", ([5], [1, 4, 6], [6]))
LATE = sentence_of(
    "I did not say that he was never late",
    ([3], [1, 2, 4, 5, 6, 7, 8, 9], [4]),
    ([8], [6, 7, 9], [9]),
)
NEITHER = sentence_of("neither tea nor jam", ([1, 3], [2, 4], []))
MUTUAL = sentence_of("not never seen", ([1], [2, 3], []), ([2], [1, 3], []))
DEEP = sentence_of("no not never seen", ([1], [2, 3, 4], []), ([2], [3, 4], []), ([3], [4], []))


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
    ],
)
def test_worked_examples(names, sentence, arcs):
    for mapping in map(Mapping.by_name, names.split()):
        assert mapping.encode(sentence) == graph_of(arcs)
        assert mapping.decode(sentence.tokens, graph_of(arcs)) == sentence.negations


@both
@pytest.mark.parametrize("label", ["E", "S"])
def test_an_affix_is_a_self_loop(name, label):
    stem = (Piece(0, "kind", 2),)
    sentence = Sentence(("unkind",), (Negation((Piece(0, "un"),), stem, stem * (label == "E")),))
    assert Mapping.by_name(name).encode(sentence) == {(0, 1): "CUE", (1, 1): label}
    assert Mapping.by_name(name).count_lost(sentence) == 0


@both
def test_a_scope_over_its_own_cue_is_no_self_loop(name):
    sentence = sentence_of("none came", ([1], [1, 2], []))
    assert Mapping.by_name(name).encode(sentence) == graph_of("0>1 CUE; 1>2 S")


@both
def test_post_processing_drops_what_no_cue_explains(name):
    sentence = sentence_of("not so good", ([1], [2], []))
    graph = graph_of("0>1 CUE; 1>1,2,7 S; 2>3 S; 0>3 S; 3>2 CUE")
    assert Mapping.by_name(name).decode(sentence.tokens, graph) == sentence.negations


WORDS = ["not", "unkind", "tirelessly", "non-stop", "un", "less", "İnk", ".", ""]


@st.composite
def graphs(draw):
    tokens = draw(st.lists(st.sampled_from(WORDS), max_size=6))
    nodes = st.integers(-1, len(tokens) + 1)
    labels = st.sampled_from([*Mapping.labels, "other"])
    graph = draw(st.dictionaries(st.tuples(nodes, nodes), labels, min_size=4, max_size=25))
    return tokens, graph | {(0, node): "CUE" for node in draw(st.sets(nodes))}


def characters(part):
    return {(piece.token, offset) for piece in part for offset in range(piece.start, piece.end)}


@both
@given(graphs())
def test_any_graph_decodes_to_valid_negations(name, example):
    tokens, graph = example
    negations = Mapping.by_name(name).decode(tokens, graph)
    assert len(negations) == sum(graph.get((0, t + 1)) == "CUE" for t in range(len(tokens)))
    starts = [one.cue[0].token for one in negations]
    assert starts == sorted(starts)
    for one in negations:
        for part in one.cue, one.scope, one.event:
            positions = [piece.token for piece in part]
            assert positions == sorted(set(positions))
            assert all(p.token >= 0 and tokens[p.token][p.start : p.end] == p.text for p in part)
        assert not characters(one.cue) & characters(one.scope)
        assert set(one.event) <= set(one.scope)


@given(st.lists(st.sets(st.integers(1, 6)), min_size=1, max_size=3), st.sets(st.integers(1, 6)))
def test_direct_holds_any_scopes_of_distinct_cues(scopes, events):
    parts = [([cue], own - {cue}, own & events - {cue}) for cue, own in enumerate(scopes, 1)]
    assert Mapping.by_name("direct").count_lost(sentence_of("a b c d e f", *parts)) == 0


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


@both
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
