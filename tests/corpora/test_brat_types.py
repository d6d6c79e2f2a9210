"""A brat corpus with its own type names."""

import json
import re

import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.errors import InputError

TYPES = "NegMark=negation, Doubt=speculation, Covers=scope, Focus=target"
ANNOTATIONS = """\
T1\tNegMark 0 2\tNo
T2\tSign 3 8\tfever
R1\tCovers Arg1:T1 Arg2:T2
T3\tDoubt 10 16\tEither
T4\tDoubt 21 23\tor
T5\tPhrase 17 20;24 28\tflu cold
T6\tFocus 17 20\tflu
R2\tPair Arg1:T3 Arg2:T4
R3\tCovers Arg1:T4 Arg2:T5
R4\tAbout Arg1:T3 Arg2:T6
T7\tSign 24 28\tcold
"""


@pytest.fixture
def folder(save):
    save("notes/a.txt", "No fever. Either flu or cold.")
    return save("notes/a.ann", ANNOTATIONS).parent


@pytest.mark.parametrize(
    "meaning, speculations",
    [
        ("same_cue", ["Either or | flu cold"]),
        ("same_scope", ["Either | flu cold", "or | flu cold"]),
        ("ignore", ["Either", "or | flu cold"]),
    ],
)
def test_a_link_between_cues(folder, show, meaning, speculations):
    corpus = read_corpus(folder, brat_types=f"{TYPES},pair={meaning}")
    first, second = corpus
    assert (show(first), show(second, "speculation")) == (["No | fever"], speculations)
    assert [piece.text for piece in second.speculations[0].target] == ["flu"]
    assert corpus.ignored["Sign entities"] == 1


def test_commands_take_pairs_or_a_file(folder, run, save):
    pairs = f"{TYPES},Pair=same_cue"
    file = save("types.json", "\ufeff" + json.dumps(dict(re.findall(r"(\w+)=(\w+)", pairs))))
    for given in pairs, file:
        counts = json.loads(run("stats", folder, "--json", "--brat-types", given).out)
        assert (counts["negations"], counts["speculations"], counts["targets"]) == (1, 1, 1)
        run("convert", folder, folder.with_suffix(".jsonl"), "--brat-types", given)
        scored = run("score", folder, folder.with_suffix(".jsonl"), "--brat-types", given)
        assert "100.00  <- headline" in scored.out


def test_a_readers_config_takes_them(folder, show):
    from allennlp.common import Params
    from allennlp.data import DatasetReader

    import negation_parsing.dataset_readers.corpus_reader  # noqa: F401

    types = dict(re.findall(r"(\w+)=(\w+)", f"{TYPES},Pair=same_cue"))
    settings = {"type": "brat", "brat_types": types, "check_mapping": False}
    first, _ = DatasetReader.from_params(Params(settings)).read(str(folder))
    assert show(first["sentences"].metadata) == ["No | fever"]


@pytest.mark.parametrize(
    "types, message",
    [
        (None, "a.ann:1: .*'NegMark' looks like .*--brat-types"),
        ("NegMark=negation", "a.ann:3: Covers links the cue T1 to T2, of type Sign"),
        (TYPES, "a.ann:8: Pair links the cue T3 to T4"),
        ("NegMark=negation,Covers=same_cue", "a.ann:3: .*only between two cues"),
        ("NegMark=negation,Covers", "'Covers' cannot mean ''"),
        ("NegMark=negation,negmark=scope", "two meanings"),
        ({"negation": ["NegMark"]}, "'negation' cannot mean"),
        ("absent.json", "no such file of brat types"),
    ],
)
def test_mistakes(folder, types, message):
    with pytest.raises(InputError, match=message):
        read_corpus(folder, brat_types=types)
