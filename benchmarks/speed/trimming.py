"""What trimming keeps of a tokenizer, and how many words of new text it splits otherwise."""

import argparse
from collections import Counter
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.annotation import Sentence
from negation_parsing.corpora import read_corpus
from negation_parsing.export.trimming import SPARE_PIECES, pieces_of, trim
from negation_parsing.text.languages import load_language
from negation_parsing.text.normalisation import normalise
from negation_parsing.text.windows import Framing

RECORD = "trimming"
_CORPORA = {
    "NoReC_neg": ("$NEGATION_DATA/norec_neg", "norwegian"),
    "NeRUBioS": ("$NEGATION_DATA/nerubios", "spanish"),
}
# How many of the first training sentences to trim to, None for all, and the spare pieces.
_SETTINGS = ((None, SPARE_PIECES), (None, 0), (300, SPARE_PIECES), (300, 0))
# Beside its bytes, each row of an 8-bit table has a scale in fp32.
_SCALE_BYTES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        default="FacebookAI/xlm-roberta-base",
        help="only its tokenizer and config are fetched (default: %(default)s)",
    )
    add_record_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from negation_parsing.modules import pretrained  # Brings in torch.

    folder = pretrained.fetch_without_weights(arguments.encoder)
    whole = pretrained.load_tokenizer(folder).backend_tokenizer
    row_bytes = pretrained.load_config(folder).hidden_size + _SCALE_BYTES
    rows = []
    for title, (corpus, language) in _CORPORA.items():
        train = read_corpus(f"{corpus}#train").sentences
        dev = _words(read_corpus(f"{corpus}#dev").sentences, language)
        for limit, spare in _SETTINGS:
            row = {"corpus": title, "sentences": len(train[:limit]), "spare": spare}
            rows.append(
                row | _measure(whole, _words(train[:limit], language), dev, spare, row_bytes)
            )
    result = {"encoder": arguments.encoder, "whole": _size(whole, row_bytes), "trimmed": rows}
    write_result(RECORD, result, arguments.record)


def _words(sentences: Sequence[Sentence], language_name: str) -> Counter[str]:
    language = load_language(language_name)
    return Counter(word for sentence in sentences for word in normalise(sentence.tokens, language))


def _size(tokenizer: Tokenizer, row_bytes: int) -> dict[str, int]:
    """`bytes` are those of an export's table of pieces and its tokenizer's file."""
    pieces = tokenizer.get_vocab_size()
    return {"pieces": pieces, "bytes": pieces * row_bytes + len(tokenizer.to_str().encode())}


def _measure(
    whole: Tokenizer, train: Counter[str], dev: Counter[str], spare: int, row_bytes: int
) -> dict[str, Any]:
    trimmed = trim(whole, Framing([], [], 1, padding=0, unknown=0), train, spare)
    words = list(dev)
    counts = dict.fromkeys(("words", "changed", "pieces_before", "pieces_after"), 0)
    splits = zip(words, pieces_of(whole, words), pieces_of(trimmed.tokenizer, words), strict=True)
    for word, before, after in splits:
        counts["words"] += dev[word]
        counts["changed"] += dev[word] * (before != [trimmed.kept[piece] for piece in after])
        counts["pieces_before"] += dev[word] * len(before)
        counts["pieces_after"] += dev[word] * len(after)
    return _size(trimmed.tokenizer, row_bytes) | {"dev": counts}
