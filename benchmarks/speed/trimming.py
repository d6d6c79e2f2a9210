"""What trimming keeps of a tokenizer, and how many words of new text it splits otherwise."""

import argparse
from collections import Counter

from tokenizers import Tokenizer

from benchmarks.results_folder import add_record_option, write_result
from negation_parsing.corpora import read_corpus
from negation_parsing.models.export.trimming import (
    SPARE_PIECES,
    Trimmed,
    pieces_of,
    trim,
    words_seen,
)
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
_NO_FRAMING = Framing([], [], window=1, padding=0, unknown=0)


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
    for title, (corpus, language_name) in _CORPORA.items():
        language = load_language(language_name)
        train, dev = (read_corpus(f"{corpus}#{split}").sentences for split in ("train", "dev"))
        new_words = Counter(
            word for sentence in dev for word in normalise(sentence.tokens, language)
        )
        for limit, spare in _SETTINGS:
            trimmed = trim(whole, _NO_FRAMING, words_seen(train[:limit], language), spare)
            row = {"corpus": title, "sentences": len(train[:limit]), "spare": spare}
            changes = _changes(whole, trimmed, new_words)
            rows.append(row | _size(trimmed.tokenizer, row_bytes) | {"dev": changes})
    result = {"encoder": arguments.encoder, "whole": _size(whole, row_bytes), "trimmed": rows}
    write_result(RECORD, result, arguments.record)


def _size(tokenizer: Tokenizer, row_bytes: int) -> dict[str, int]:
    """`bytes` are those of an export's table of pieces and its tokenizer's file."""
    pieces = tokenizer.get_vocab_size()
    return {"pieces": pieces, "bytes": pieces * row_bytes + len(tokenizer.to_str().encode())}


def _changes(whole: Tokenizer, trimmed: Trimmed, dev: Counter[str]) -> dict[str, int]:
    words = list(dev)
    counts = dict.fromkeys(("words", "changed", "pieces_before", "pieces_after"), 0)
    splits = zip(words, pieces_of(whole, words), pieces_of(trimmed.tokenizer, words), strict=True)
    for word, before, after in splits:
        counts["words"] += dev[word]
        counts["changed"] += dev[word] * (before != [trimmed.kept[piece] for piece in after])
        counts["pieces_before"] += dev[word] * len(before)
        counts["pieces_after"] += dev[word] * len(after)
    return counts
