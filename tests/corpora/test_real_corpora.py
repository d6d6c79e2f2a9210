"""Counts and ceilings on the public corpora, which `NEGATION_DATA` points to."""

from functools import cache

import pytest

from negation_parsing.annotation import NEGATION, NOT_IN_WORD, PHENOMENA, SPECULATION
from negation_parsing.corpora import read_corpus, write_corpus
from negation_parsing.corpora.base import SPLITS
from negation_parsing.mappings import Mapping

PATHS = {
    "conandoyle": "starsem-st-2012-data/cd-sco/corpus",
    "abstracts": "bioscope/abstracts.xml",
    "papers": "bioscope/full_papers.xml",
    "clinical": "bioscope/clinical_records_anon.xml",
    "sfu": "SFU_Review_Corpus_Negation_Speculation",
}
# Sentences; then for negation and for speculation, the sentences that have it and its instances.
COUNTS = {
    "conandoyle": [(3644, 848, 984, 0, 0), (787, 144, 173, 0, 0), (1089, 235, 264, 0, 0)],
    "abstracts": [
        (9500, 1297, 1396, 1703, 2140),
        (1185, 148, 156, 182, 249),
        (1186, 152, 167, 216, 270),
    ],
    "papers": [(2136, 268, 293, 381, 481), (267, 41, 45, 58, 76), (267, 30, 38, 80, 111)],
    "sfu": [
        (13620, 2503, 2836, 3104, 4237),
        (1817, 328, 366, 414, 559),
        (1800, 276, 309, 381, 548),
    ],
}


@pytest.fixture(scope="module")
def real(corpora):
    read = cache(lambda name: read_corpus(corpora / PATHS[name]))
    yield read
    read.cache_clear()


def count(sentences):
    counts = [len(sentences)]
    for phenomenon in PHENOMENA:
        sizes = [len(sentence.instances(phenomenon)) for sentence in sentences]
        counts += [sum(map(bool, sizes)), sum(sizes)]
    return tuple(counts)


@pytest.mark.parametrize("name", COUNTS)
def test_counts(real, name):
    assert [count([s for s in real(name) if s.split == split]) for split in SPLITS] == COUNTS[name]
    assert len(real(name).dropped) == (26 if name == "sfu" else 0)


@pytest.mark.parametrize("name", ["conandoyle", "papers", "sfu"])
def test_a_suffix_picks_the_same_split(real, corpora, name):
    dev = read_corpus(f"{corpora / PATHS[name]}#dev")
    assert dev.sentences == [sentence for sentence in real(name) if sentence.split == "dev"]


def test_the_clinical_file(real):
    sentences, _, negations, _, speculations = count(real("clinical").sentences)
    assert (sentences, negations, speculations) == (6383, 870, 1111)


def test_conandoyle_oddities(real, corpora):
    pairs = [
        (sentence, negation) for sentence in real("conandoyle") for negation in sentence.negations
    ]
    affixal = [
        negation for s, negation in pairs if negation.cue[0].text != s.tokens[negation.cue[0].token]
    ]
    assert len(affixal) == 228
    assert sum(len(negation.cue) > 1 for _, negation in pairs) == 25
    assert sum(not negation.scope for _, negation in pairs) == 117
    assert sum(not negation.event for _, negation in pairs) == 510
    assert all(p.start != NOT_IN_WORD for _, n in pairs for p in n.cue + n.scope + n.event)
    unlabelled = read_corpus(corpora / PATHS["conandoyle"] / "test")
    assert [sentence.annotated for sentence in unlabelled] == [()] * 1089


def test_sfu_has_no_control_characters_left(real):
    assert all(token.isprintable() for sentence in real("sfu") for token in sentence.tokens)


@pytest.mark.parametrize(
    "name, phenomenon, direct, nested",
    [
        ("conandoyle", NEGATION, 5, 5),
        ("abstracts", NEGATION, 0, 0),
        ("papers", NEGATION, 0, 0),
        ("sfu", NEGATION, 1, 1),
        ("abstracts", SPECULATION, 0, 1),
        ("papers", SPECULATION, 0, 0),
        ("sfu", SPECULATION, 1, 6),
    ],
)
def test_round_trip_ceilings(real, name, phenomenon, direct, nested):
    sentences = [
        sentence.with_annotation({NEGATION: sentence.instances(phenomenon)})
        for sentence in real(name)
        if sentence.instances(phenomenon)
    ]
    lost = [sum(map(Mapping.by_name(m).count_lost, sentences)) for m in ("direct", "nested")]
    assert lost == [direct, nested]


@pytest.mark.parametrize("format_name", ["jsonl", "brat"])
@pytest.mark.parametrize(
    "name, split", [("conandoyle", "train"), ("papers", "test"), ("sfu", "dev")]
)
def test_span_formats_lose_nothing(real, tmp_path, name, split, format_name):
    def content(sentences):
        return [(s, s.document, s.number, s.lemmas, s.tags, s.parses) for s in sentences]

    sentences = [sentence for sentence in real(name) if sentence.split == split]
    write_corpus(sentences, tmp_path / "out", format_name)
    assert content(read_corpus(tmp_path / "out")) == content(sentences)
