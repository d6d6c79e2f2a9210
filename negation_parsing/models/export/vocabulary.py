"""A tokenizer's pieces, and the tokenizer that is left when some of them are dropped."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from tokenizers import Tokenizer

from negation_parsing.errors import InputError

# What a tokenizer with byte fallback gives for a character that it lacks.
_BYTE_PIECE = re.compile(r"<0x[0-9A-F]{2}>")


class Vocabulary:
    """The pieces of a `tokenizer.json`. A subclass serves one way of splitting words into them."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._stored, self._model = stored, stored["model"]
        self.pieces = self._read_pieces()

    @staticmethod
    def of(tokenizer: Tokenizer) -> "Vocabulary":
        stored = json.loads(tokenizer.to_str())
        kinds = {"Unigram": _Unigram, "WordPiece": _WordPiece, "BPE": _BytePairs}
        kind = stored["model"]["type"]
        if kind not in kinds:
            raise InputError(
                f"a {kind} tokenizer cannot be trimmed; only these can: {', '.join(kinds)}"
            )
        return kinds[kind](stored)

    def spelling(self, piece_id: int) -> str:
        """A piece's characters. One that begins a word begins with a mark for that."""
        return self.pieces[piece_id]

    def commonest_first(self) -> list[int]:
        """In the text that the tokenizer was trained on, as far as its file tells."""
        return sorted(self.pieces)

    def essential(self) -> set[int]:
        """The special pieces, and those without which a word that can be spelled could not be."""
        special = {token["id"] for token in self._stored["added_tokens"]}
        for piece_id, piece in self.pieces.items():
            if piece == self._model.get("unk_token") or _BYTE_PIECE.fullmatch(piece):
                special.add(piece_id)
        return special | self._indivisible()

    def with_parts(self, piece_ids: Iterable[int]) -> set[int]:
        """These pieces, and any that the tokenizer needs on its way to them."""
        return set(piece_ids)

    def tokenizer_of(self, kept: Sequence[int]) -> Tokenizer:
        """A tokenizer of the pieces `kept`, in which a piece's id is its place among them."""
        new_ids = {old: new for new, old in enumerate(kept)}
        added = [token | {"id": new_ids[token["id"]]} for token in self._stored["added_tokens"]]
        changes = {
            "model": self._model | self._model_of(new_ids),
            "added_tokens": added,
            # It holds old ids, and an export frames its sentences itself.
            "post_processor": None,
        }
        return Tokenizer.from_str(json.dumps(self._stored | changes))

    def _read_pieces(self) -> dict[int, str]:
        return {piece_id: piece for piece, piece_id in self._model["vocab"].items()}

    def _indivisible(self) -> set[int]:
        """Single characters, and pieces with a character that is no piece by itself."""
        characters = {piece for piece in self.pieces.values() if len(piece) == 1}
        return {
            piece_id
            for piece_id, piece in self.pieces.items()
            if len(piece) == 1 or not characters.issuperset(piece)
        }

    def _model_of(self, new_ids: dict[int, int]) -> dict[str, Any]:
        """The settings of the tokenizer's model that change."""
        vocab = {self.pieces[old]: new for old, new in new_ids.items() if old in self.pieces}
        return {"vocab": vocab}


class _Unigram(Vocabulary):
    """A word gets its likeliest split, which stays the likeliest when other pieces go."""

    def commonest_first(self) -> list[int]:
        return sorted(self.pieces, key=lambda piece_id: -self._model["vocab"][piece_id][1])

    def essential(self) -> set[int]:
        # The cost of an unknown character is reckoned from the rarest piece's.
        rarest = self.commonest_first()[-1]
        return super().essential() | ({rarest, self._model["unk_id"]} - {None})

    def _read_pieces(self) -> dict[int, str]:
        return {piece_id: piece for piece_id, (piece, _) in enumerate(self._model["vocab"])}

    def _model_of(self, new_ids: dict[int, int]) -> dict[str, Any]:
        vocab = [self._model["vocab"][old] for old in new_ids if old in self.pieces]
        return {"vocab": vocab, "unk_id": new_ids.get(self._model["unk_id"])}


class _WordPiece(Vocabulary):
    """A word gets the longest piece that fits, again and again."""

    def spelling(self, piece_id: int) -> str:
        piece, prefix = self.pieces[piece_id], self._model["continuing_subword_prefix"]
        return piece.removeprefix(prefix) if piece.startswith(prefix) else f" {piece}"

    def _indivisible(self) -> set[int]:
        # A character is one piece at the start of a word, and another inside it.
        spellings = {piece_id: self.spelling(piece_id) for piece_id in self.pieces}
        known = set(spellings.values())
        characters = {
            piece_id: re.findall(" ?.", spelling) for piece_id, spelling in spellings.items()
        }
        return {
            piece_id
            for piece_id, spelt in characters.items()
            if len(spelt) == 1 or not known.issuperset(spelt)
        }


class _BytePairs(Vocabulary):
    """A word's characters are merged two by two, so a piece needs the two that it is made of."""

    def __init__(self, stored: dict[str, Any]) -> None:
        super().__init__(stored)
        if self._model.get("continuing_subword_prefix") or self._model.get("end_of_word_suffix"):
            raise InputError("a BPE tokenizer that marks where a word ends cannot be trimmed")
        ids = self._model["vocab"]
        # Older releases of tokenizers write a merge as one string.
        pairs = (
            merge.split(" ") if isinstance(merge, str) else merge for merge in self._model["merges"]
        )
        self._merged: list[int] = []
        self._parts: dict[int, list[int]] = defaultdict(list)
        for left, right in pairs:
            self._merged.append(ids[left + right])
            self._parts[ids[left + right]] += ids[left], ids[right]

    def with_parts(self, piece_ids: Iterable[int]) -> set[int]:
        needed: set[int] = set()
        waiting = list(piece_ids)
        while waiting:
            piece_id = waiting.pop()
            if piece_id not in needed:
                needed.add(piece_id)
                waiting += self._parts.get(piece_id, ())
        return needed

    def _model_of(self, new_ids: dict[int, int]) -> dict[str, Any]:
        merges = zip(self._model["merges"], self._merged, strict=True)
        kept = [merge for merge, merged in merges if merged in new_ids]
        return super()._model_of(new_ids) | {"merges": kept}
