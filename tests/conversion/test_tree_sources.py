"""Trees from a file of brackets and from the parse column. The sentences are model-labelled."""

from dataclasses import replace

import pytest

from negation_parsing.annotation import Negation, Sentence, whole_tokens
from negation_parsing.conversion import resolve, trees_for
from negation_parsing.errors import InputError

TREE = "(S (CC But) (NP (PRP we)) (VP (VBD did) (RB n't) (VP (VB sail))) (. .))"
OTHER = "(S (NP (PRP It)) (VP (VBD blew)))"


def sentence(text, cue="n't", **columns):
    tokens = tuple(text.split())
    negations = (Negation(whole_tokens(tokens, [tokens.index(cue)])),) if cue else ()
    return Sentence(tokens, negations, location="in.txt:7", **columns)


SAIL = sentence("But we did n't sail .")


def scope(example, tree):
    found = resolve(tree, example.negations[0].cue, tokens=example.tokens)
    return " ".join(piece.text for piece in found.scope)


@pytest.fixture
def find(tmp_path):
    def run(content, *sentences):
        path = tmp_path / "trees.mrg"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return trees_for(sentences, path)

    return run


INDENTED = TREE.replace(" (", "\n\t(")
FORMS = {
    "bare": TREE,
    "root": f"(ROOT {TREE})",
    "s1": f"(S1 {TREE})",
    "empty top": f"( {TREE} )",
    "indented, CRLF and BOM": f"\ufeff{INDENTED}\n\n\n{OTHER}\n".replace("\n", "\r\n"),
    "joined files": f"\ufeff{OTHER}\n\ufeff{TREE}\n",
    "one line": OTHER + TREE.replace(" (", "("),
    "lower case": TREE.lower(),
    "upper case": TREE.upper(),
    "curly apostrophe": TREE.replace("'", "’"),
    "function tags": TREE.replace("(S", "(S-TPC=2").replace("(NP", "(NP-SBJ-1"),
    "traces": TREE.replace("sail)", "sail) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))"),
    "comments and failed parses": f"# sentence 1 :)\n(())\n{TREE}",
    "repeated": f"{TREE}\n{INDENTED}",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_forms_of_a_file(find, content):
    assert scope(SAIL, *find(content, SAIL)) == "we did sail"


@pytest.mark.parametrize("left, right", [("-LRB-", "-RRB-"), ("(", ")")])
def test_escaped_words_match(find, left, right):
    example = sentence('no " a/b " ( c ) d', "no")
    content = f"(S (DT no) (`` ``) (NN a\\/b) ('' '') (-LRB- {left}) (NN c) (-RRB- {right}) (NN d))"
    assert scope(example, *find(content, example)) == '" a/b " ( c ) d'


def test_only_a_sentence_with_a_cue_and_a_tree_gets_one(find):
    found = find(OTHER + TREE, sentence("It blew", cue=""), sentence("I ca n't"), SAIL)
    assert [tree is not None for tree in found] == [False, False, True]


def test_a_whole_contraction_is_resolved_from_its_negator(find):
    example = sentence("But we didn't sail .", "didn't")
    assert resolve(*find(TREE, example), example.negations[0].cue).fired[0] == "rb-predicate"


def test_a_repeated_sentence_takes_its_trees_in_order(find):
    found = find(TREE + TREE.replace("CC", "NNP"), SAIL, SAIL)
    assert [scope(SAIL, tree) for tree in found] == ["we did sail", "But we did sail"]


def test_the_same_spelling_is_preferred(find):
    shouted = TREE.replace("CC", "NNP").upper()
    assert scope(SAIL, *find(shouted + TREE, SAIL)) == "we did sail"


BAD_FILES = [
    (f"{OTHER}\n{TREE[:-1]}\n{OTHER}", r"mrg:2: the tree that starts here lacks a \)"),
    (f"{OTHER}\n\n{TREE})", r"mrg:3: this line has a \) that closes nothing"),
    (f"{OTHER}\n-41.5 {TREE}", r"mrg:2: expected \( to open a tree$"),
    (f"{OTHER}\n(S (NP the boat))", "mrg:2: word 0 has no tag"),
    ("(S " * 100_000, "mrg:1: this tree is nested more than 200 deep"),
    ("\n \n", "mrg: there are no trees"),
    (TREE.encode("utf-16"), "mrg:1: this is not UTF-8"),
    (f"{TREE}\n{TREE.replace('CC', 'RB')}", r"mrg:2: .*mrg:1 differ.* in.txt:7; keep one"),
    (
        TREE.replace("did) (RB n't", "didn't"),
        "mrg:1: this tree differs from its sentence .in.txt:7. at token 2",
    ),
]


@pytest.mark.parametrize("content, message", BAD_FILES, ids=range(len(BAD_FILES)))
def test_a_bad_file_is_refused_at_its_line(find, content, message):
    with pytest.raises(InputError, match=message):
        find(content, SAIL)


def with_column(parses):
    return sentence(
        "( so ) not on", "not", tags=("(", "rb", ")", "RB", "IN"), parses=parses.split()
    )


def test_the_column_may_hold_brackets_as_words_and_tags():
    example = with_column("(S* * * * (PP*))")
    assert scope(example, *trees_for([example])) == "on"


@pytest.mark.parametrize("parses", ["", "_ _ _ _ _", "* * * * *"])
def test_an_empty_column_is_no_tree(parses):
    assert trees_for([with_column(parses)]) == [None]


@pytest.mark.parametrize(
    "example, message",
    [
        (with_column("(S* * * * *"), r"lacks a \)"),
        (with_column("(S* *)) * (S* *"), r"has a \) at token 1 that closes nothing"),
        (with_column("(S* * _ * *)"), r"has no cell like .* for token 2"),
        (with_column("(S" * 5000 + "* * * * *" + ")" * 5000), "nested more than 200"),
        (replace(with_column("(S* * * * *)"), tags=tuple("(_)__")), "no tag for token 1"),
        (replace(with_column("(S* * * * *)"), tags=()), "no tag for"),
    ],
)
def test_a_bad_column_is_refused_at_its_sentence(example, message):
    with pytest.raises(InputError, match=f"^in.txt:7: .*{message}"):
        trees_for([example])
