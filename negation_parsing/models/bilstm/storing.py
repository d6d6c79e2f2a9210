"""Where the BiLSTM's weights come from, and its export, from which training can go on."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from negation_parsing.common.files import read_text
from negation_parsing.decoding.bilstm.cues import Readings
from negation_parsing.decoding.bilstm.scopes import ScopeInput
from negation_parsing.decoding.bilstm.words import HASHED_ROWS
from negation_parsing.errors import InputError
from negation_parsing.models import bundle
from negation_parsing.models.bilstm.layers import Reader
from negation_parsing.models.bilstm.pieces import kept_pieces
from negation_parsing.models.export.graphs import trace
from negation_parsing.models.export.vocabulary import Vocabulary
from negation_parsing.modules import pretrained
from negation_parsing.runtime import bilstm as files
from negation_parsing.runtime.checksums import verify_checksums, write_checksums
from negation_parsing.runtime.folder import TOKENIZER, is_export
from negation_parsing.runtime.tokenizer import read_tokenizer
from negation_parsing.text.language import Language
from negation_parsing.text.languages import from_stored

if TYPE_CHECKING:
    from negation_parsing.models.bilstm.model import BiLstm

_LANGUAGE = "language.json"


class StartingPoint(NamedTuple):
    """`pretrained` has a vector for each of the tokenizer's pieces. `weights` are any others."""

    tokenizer: Tokenizer
    pretrained: torch.Tensor
    weights: dict[str, torch.Tensor] = {}
    language: Language | None = None


def starting_point(name: str, words: str | None, most_pieces: int) -> StartingPoint:
    if is_export(name):
        return _exported(Path(name))
    folder = pretrained.fetch(name)
    tokenizer = Tokenizer.from_str(pretrained.load_tokenizer(folder).backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    vectors = pretrained.load_transformer(folder, True, {}).get_input_embeddings().weight.detach()
    if words:
        kept = kept_pieces(tokenizer, read_text(Path(words)).split(), most_pieces)
        tokenizer, vectors = Vocabulary.of(tokenizer).tokenizer_of(kept), vectors[kept]
    return StartingPoint(tokenizer, (vectors - vectors.mean(0)) / vectors.std())


def _exported(folder: Path) -> StartingPoint:
    if not (folder / files.WEIGHTS).is_file():
        raise InputError("this is not an export of a BiLSTM", str(folder))
    verify_checksums(folder)
    table = torch.from_numpy(np.load(folder / files.VECTORS)).float()
    with np.load(folder / files.WEIGHTS) as stored:
        weights = {name: torch.from_numpy(stored[name]) for name in stored}
    weights["vectors.projection.weight"] = torch.eye(table.size(1))
    weights["vectors.hashed.weight"] = table[-HASHED_ROWS:]
    return StartingPoint(read_tokenizer(folder), table[:-HASHED_ROWS], weights)


def take_weights(model: "BiLstm", weights: dict[str, torch.Tensor]) -> None:
    try:
        model.load_state_dict(model.state_dict() | weights)
    except RuntimeError:
        raise InputError("this export has other sizes or phenomena than the config") from None


def archived(folder: Path, weights: dict[str, torch.Tensor], language: Any) -> StartingPoint:
    """`language` is the config's, for a bundle that has none."""
    found = bundle.find(folder)
    if not found:
        raise InputError("this archive has no tokenizer; its run was interrupted")
    if (found / _LANGUAGE).is_file():
        language = json.loads((found / _LANGUAGE).read_bytes())
    tokenizer = read_tokenizer(found)
    return StartingPoint(tokenizer, weights["vectors.pretrained"], language=from_stored(language))


def write_bundle(model: "BiLstm", folder: Path) -> None:
    model.tokenizer.save(str(folder / TOKENIZER))
    (folder / _LANGUAGE).write_text(json.dumps(model.language.as_data()), "utf-8")


@torch.no_grad()
def write_export(model: "BiLstm", folder: Path) -> None:
    model.tokenizer.save(str(folder / TOKENIZER))
    files.write_settings(folder, model)
    table = model.vectors.table()
    np.save(folder / files.VECTORS, table.half().numpy())
    layers = {
        name: weight.numpy()
        for name, weight in model.state_dict().items()
        if not name.startswith("vectors.")
    }
    np.savez(folder / files.WEIGHTS, **layers)

    states, ids = table[:5], torch.zeros(5, dtype=torch.long)
    inputs = {"vectors": states, "gaps": ids}
    axes = {name: {0: "words"} for name in (*inputs, "states", *Readings._fields)}
    trace(Reader(model.lower, model.temperature).eval(), inputs, axes, folder / files.LOWER)
    cues = ScopeInput(ids.repeat(2, 1), ids.repeat(2, 1), ids[:2])  # type: ignore[arg-type]
    axes = {"states": {0: "words"}, "heads": {0: "cues"}}
    axes |= {name: {0: "cues", 1: "width"} for name in ("rows", "marks", "scores")}
    trace(model.upper, {"states": states, **cues._asdict()}, axes, folder / files.UPPER)
    write_checksums(folder)
