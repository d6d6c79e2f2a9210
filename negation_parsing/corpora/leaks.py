"""Keeping held-out sentences out of training. NeRUBioS's splits are sentences of NUBes."""

import re
from collections.abc import Iterable, Sequence

from negation_parsing.annotation import Sentence
from negation_parsing.corpora.base import Corpus
from negation_parsing.corpora.detection import detect_format
from negation_parsing.corpora.reading import files_of, read_corpus
from negation_parsing.errors import InputError

_HELD_OUT_SPLITS = ("dev", "test")
# Clinical records repeat short sentences and a few stock phrases by chance.
_MIN_TELLING_TOKENS = 8
_MAX_SHARED = 0.01

_NOT_IN_WORDS = re.compile(r"\W+")
_NUBES_DOCUMENT = re.compile(r"sample-\d{3}\.\w+\.\w+")


def wording(sentence: Sentence) -> str:
    """What two copies of a sentence share, however they are tokenised."""
    return _NOT_IN_WORDS.sub("", "".join(sentence.tokens)).casefold()


def held_out_wordings(corpora: Iterable[Corpus]) -> set[str]:
    """A whole corpus with splits stands for its dev and test."""
    return {wording(sentence) for corpus in corpora for sentence in _held_out(corpus) or corpus}


def _held_out(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.split in _HELD_OUT_SPLITS]


def is_from_nubes(sentence: Sentence) -> bool:
    return bool(_NUBES_DOCUMENT.fullmatch(sentence.document))


def check_nerubios_is_unseen(training: Iterable[Sentence], names: Iterable[str]) -> None:
    """Refuse training data that holds the dev or test sentences of a NeRUBioS among `names`.

    `training` is read only if there is one.
    """
    corpora = dict.fromkeys(name.rpartition("#")[0] or name for name in names)
    for corpus in filter(_is_nerubios, corpora):
        # Its own training split repeats some held-out sentences, and published results share that.
        training = [sentence for sentence in training if sentence.flat_spans is None]
        if training:
            _check_unseen(training, corpus)


def _is_nerubios(name: str) -> bool:
    try:
        return any(detect_format(file) == "nerubios" for file in files_of(name)[:1])
    except InputError:
        # Whatever reads this name will say what is wrong with it.
        return False


def _check_unseen(training: Sequence[Sentence], corpus: str) -> None:
    seen = {wording(sentence): sentence for sentence in training}
    held_out = _held_out(read_corpus(corpus))
    telling = [sentence for sentence in held_out if len(sentence.tokens) >= _MIN_TELLING_TOKENS]
    leaked = [seen[words] for words in map(wording, telling) if words in seen]
    if len(leaked) > _MAX_SHARED * len(telling):
        raise InputError(
            f"this sentence is in the dev or test split of {corpus}, and the training data has "
            f"{len(leaked):,} such; nearly all of NeRUBioS is in NUBes. To leave them out, add "
            f'"held_out": ["{corpus}"] to the config',
            leaked[0].location,
        )
