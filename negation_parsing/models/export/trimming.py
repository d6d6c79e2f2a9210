"""Dropping the pieces that a language does not use, from a tokenizer and from a graph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np
from tokenizers import Tokenizer

from negation_parsing.annotation import Sentence
from negation_parsing.errors import InputError
from negation_parsing.models.export.spare_pieces import likeliest_pieces
from negation_parsing.models.export.vocabulary import Vocabulary
from negation_parsing.text.language import Language
from negation_parsing.text.normalisation import normalise, normalise_word
from negation_parsing.text.windows import Framing

if TYPE_CHECKING:
    from onnx import ModelProto

SPARE_PIECES = 30_000

_KEPT, _OLD_IDS = "trimming/kept", "trimming/old ids"


@dataclass(frozen=True)
class Trimmed:
    """`kept` holds the old id of each of the new tokenizer's pieces."""

    kept: list[int]
    tokenizer: Tokenizer
    framing: Framing


def words_seen(sentences: Iterable[Sentence], language: Language) -> set[str]:
    """Each spelling in which an encoder can get the sentences' words."""
    words: set[str] = set()
    for sentence in sentences:
        words.update(normalise(sentence.tokens, language))
        # A sentence in capitals is lower-cased, but not once it is joined to its list's heading.
        words.update(map(normalise_word, sentence.tokens))
    return words


def trim(tokenizer: Tokenizer, framing: Framing, words: Iterable[str], spare: int) -> Trimmed:
    """`words` keep their pieces, in lower case and capitalised too. `spare` more are for others."""
    forms = sorted({form for word in words for form in (word, word.lower(), word.capitalize())})
    before = pieces_of(tokenizer, forms)
    vocabulary = Vocabulary.of(tokenizer)
    framing_ids = *framing.opening, *framing.closing, framing.padding, framing.unknown
    needed = vocabulary.with_parts(chain(vocabulary.essential(), framing_ids, *before))
    in_vocabulary = (word for word in before if all(piece in vocabulary.pieces for piece in word))
    likeliest = likeliest_pieces(vocabulary, in_vocabulary) if spare else []
    spares = islice((piece_id for piece_id in likeliest if piece_id not in needed), spare)
    kept = sorted(needed | vocabulary.with_parts(spares))

    smaller = vocabulary.tokenizer_of(kept)
    _check_pieces(tokenizer, smaller, kept)
    for form, old_ids, new_ids in zip(forms, before, pieces_of(smaller, forms), strict=True):
        if old_ids != [kept[piece_id] for piece_id in new_ids]:
            raise InputError(f"this tokenizer cannot be trimmed: it would split {form!r} otherwise")
    return Trimmed(kept, smaller, _renumbered(framing, kept))


def pieces_of(tokenizer: Tokenizer, words: Sequence[str]) -> list[list[int]]:
    return [tokenizer.encode(word, add_special_tokens=False).ids for word in words]


def _check_pieces(whole: Tokenizer, smaller: Tokenizer, kept: Sequence[int]) -> None:
    """Check that each kept piece has its new id. A tokenizer numbers added pieces itself."""
    for new_id, old_id in enumerate(kept):
        piece = whole.id_to_token(old_id)
        if smaller.id_to_token(new_id) != piece:
            raise InputError(f"this tokenizer cannot be trimmed: it would lose {piece!r}")


def _renumbered(framing: Framing, kept: list[int]) -> Framing:
    return framing._replace(
        opening=list(map(kept.index, framing.opening)),
        closing=list(map(kept.index, framing.closing)),
        padding=kept.index(framing.padding),
        unknown=kept.index(framing.unknown),
    )


def trim_graph(model: "ModelProto", kept: Sequence[int]) -> None:
    """In place, make a graph's `ids` the new ones, and drop its tables' other rows."""
    from onnx import helper, numpy_helper

    graph, rows = model.graph, np.array(kept, np.int64)
    stored = {tensor.name: tensor for tensor in graph.initializer}
    tables, other_readers = set(), []
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in stored and node.input[1] == "ids":
            tables.add(node.input[0])
        elif "ids" in node.input and node.op_type != "Shape":
            other_readers.append(node)
    is_shared = any(tables & set(node.input) and "ids" not in node.input for node in graph.node)
    if not tables or is_shared:
        raise InputError("this encoder cannot be trimmed: it has no plain table of pieces")
    for name in tables:
        table = numpy_helper.to_array(stored[name])
        stored[name].CopyFrom(numpy_helper.from_array(table[rows], name))
    # RoBERTa, for one, counts positions by comparing each id with the padding's old one.
    if other_readers:
        for node in other_readers:
            node.input[:] = [_OLD_IDS if name == "ids" else name for name in node.input]
        graph.initializer.append(numpy_helper.from_array(rows, _KEPT))
        graph.node.insert(0, helper.make_node("Gather", [_KEPT, "ids"], [_OLD_IDS], name=_OLD_IDS))
