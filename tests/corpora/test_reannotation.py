import pytest

from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate

SENTENCE = """\
a 0 0 Neither neither CC (S(NP* Neither _ _
a 0 1 Ann Ann NNP * _ Ann _
a 0 2 , , , * _ _ _
a 0 3 nor nor CC * nor _ _
a 0 4 her her PRP$ (NP* _ her _
a 0 5 son son NN *)) _ son _
a 0 6 came come VBD (VP*) _ came came
a 0 7 . . . *) _ _ _
"""


def words(negation):
    return [
        " ".join(p.text for p in part) for part in (negation.cue, negation.scope, negation.event)
    ]


def test_each_cue_word_takes_its_conjunct_and_the_shared_scope(cli, tmp_path):
    (tmp_path / "in.txt").write_text(SENTENCE)
    cli("convert", tmp_path / "in.txt", tmp_path / "out.txt", "--reannotated")
    (sentence,) = read_corpus(tmp_path / "out.txt")
    assert list(map(words, sentence.negations)) == [
        ["Neither", "Ann came", "came"],
        ["nor", "her son came", "came"],
    ]


def test_a_corpus_without_parses_is_refused(cli, root):
    result = cli(
        "convert", root / "fixtures/formats/bioscope.xml", "-", "--reannotated", fails=True
    )
    assert "parse column" in result.stderr


@pytest.mark.parametrize("split, count", [("train", 987), ("dev", 176), ("test", 269)])
def test_the_reader_gives_the_thesis_counts(corpora, split, count):
    from negation_parsing.dataset_readers.corpus_reader import CorpusReader

    instances = CorpusReader(reannotated=True).read(f"{corpora}/starsem-st-2012-data#{split}")
    assert sum(len(instance["sentences"].metadata.negations) for instance in instances) == count


def test_the_ten_sentences_get_these_scopes(corpora):
    def span(first, last):
        return set(range(first, last + 1))

    expected = {
        "baskervilles09:272": ({16: {17}, 18: {19}}, span(12, 15)),
        "baskervilles12:174": ({0: {1, 2}, 4: {5, 6}}, span(8, 17)),
        "baskervilles13:51": ({15: {16, 17}, 18: span(19, 23)}, span(12, 14)),
        "wisteria01:122": ({4: {5, 6}, 7: {8, 9}}, span(0, 3)),
        "wisteria01:221": ({2: {3}, 4: span(5, 9)}, {0, 1}),
        "wisteria01:230": ({13: {14}, 15: span(16, 19)}, {6, 7, 12}),
        "cardboard:11": ({18: {19, 20}, 21: {22, 23}}, span(24, 29)),
        "circle01:50": ({9: {10, 11}, 13: {14}, 16: {17, 18}}, span(19, 24)),
        "circle01:299": ({2: {3}, 4: {5}}, {0, 1}),
        "circle02:139": ({2: {3}, 4: {5}}, {0, 1}),
    }
    changed = {
        f"{sentence.document}:{sentence.number}": {
            new.cue[0].token: {piece.token for piece in new.scope} for new in added
        }
        for sentence in read_corpus(corpora / "starsem-st-2012-data")
        if (added := set(reannotate(sentence).negations) - set(sentence.negations))
    }
    assert changed == {
        name: {cue: conjunct | shared for cue, conjunct in conjuncts.items()}
        for name, (conjuncts, shared) in expected.items()
    }
