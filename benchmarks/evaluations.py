"""The corpora that runs are scored on."""

from functools import cache
from typing import NamedTuple

from negation_parsing.annotation import Sentence
from negation_parsing.common.files import expand_folders
from negation_parsing.corpora import read_corpus
from negation_parsing.corpora.reannotation import reannotate


class Evaluation(NamedTuple):
    """A corpus, how it is read, and whether the model is given its cues."""

    corpus: str
    reannotated: bool = False
    gold_cues: bool = False

    def gold(self, split: str = "test") -> list[Sentence]:
        return _read(f"{expand_folders(self.corpus)}#{split}", self.reannotated)


@cache
def _read(name: str, reannotated: bool) -> list[Sentence]:
    if reannotated:
        return list(map(reannotate, _read(name, False)))
    return read_corpus(name).sentences


_CONANDOYLE = "$NEGATION_DATA/starsem-st-2012-data/cd-sco/corpus"
CORPORA = {
    "conandoyle": Evaluation(_CONANDOYLE),
    "reannotated": Evaluation(_CONANDOYLE, reannotated=True),
    "bioscope_abstracts": Evaluation("$NEGATION_DATA/bioscope/abstracts.xml"),
    "bioscope_papers": Evaluation("$NEGATION_DATA/bioscope/full_papers.xml"),
    "sfu": Evaluation("$NEGATION_DATA/SFU_Review_Corpus_Negation_Speculation"),
}
TITLES = {
    "conandoyle": "ConanDoyle-neg",
    "reannotated": "reannotated",
    "bioscope_abstracts": "BioScope abstracts",
    "bioscope_papers": "BioScope papers",
    "sfu": "SFU Review",
}
