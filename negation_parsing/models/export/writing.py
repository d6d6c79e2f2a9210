"""From a loaded archive to an export's files."""

import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from negation_parsing.annotation import Sentence
from negation_parsing.errors import InputError
from negation_parsing.models.export import graphs
from negation_parsing.models.export.calibration import probe, random_input
from negation_parsing.models.export.int8 import quantise
from negation_parsing.models.export.trimming import (
    SPARE_PIECES,
    Trimmed,
    trim,
    trim_graph,
    words_seen,
)
from negation_parsing.modules.arc_scorer import ArcScorer
from negation_parsing.modules.word_encoder import TransformerWordEncoder
from negation_parsing.runtime import folder as files
from negation_parsing.runtime.sessions import open_graph


class GraphWriter:
    """What a model's `export` method writes its files with.

    That method returns the settings that are its own, the `kind` that will run them among these.
    """

    def __init__(
        self,
        folder: Path,
        encoder: TransformerWordEncoder,
        int8: str,
        fuse: bool,
        trimmed: Trimmed | None = None,
    ) -> None:
        self._folder, self._encoder, self._int8, self._fuse = folder, encoder, int8, fuse
        self._trimmed = trimmed
        self.has_trimmed = False

    def write_encoder(self, name: str, module: torch.nn.Module | None = None) -> np.ndarray:
        """`module` takes piece ids and a mask, and is the whole encoder by default."""
        encoder = self._encoder
        ids = random_input(encoder.framing, encoder.transformer.config.vocab_size)
        return self.write_layers(name, module or graphs.PieceEncoder(encoder), "ids", ids)

    def write_layers(
        self, name: str, module: torch.nn.Module, input_name: str, typical: np.ndarray
    ) -> np.ndarray:
        """`module` takes a padded batch like `typical`, and a mask. Returns its output for that."""
        import onnx

        given = {input_name: typical, "mask": np.ones(typical.shape[:2], np.int64)}
        # Past 2 GB, torch writes a file for each weight.
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            traced = Path(scratch, name)
            graphs.write_layers(module, input_name, typical, self._encoder, traced, self._fuse)
            (output,) = open_graph(traced).run(None, given)
            graph = onnx.load(traced)
            if self._int8 != "none":
                quantise(graph, partial(probe, traced, given), self._int8 == "most")
        # Last, so that calibration and every kept weight are as they would be without it.
        if self._trimmed and input_name == "ids":
            trim_graph(graph, self._trimmed.kept)
            self.has_trimmed = True
        path = self._folder / name
        weights = path.with_suffix(".weights")
        # Weights in a file of their own are mapped, so embeddings take memory only once used.
        onnx.save(graph, path, save_as_external_data=True, location=weights.name)
        # ONNX lets only their owner read them. It writes no such file if all of them are tiny.
        if weights.exists():
            shutil.copymode(path, weights)
        return output

    def write_scorer(self, name: str, scorer: ArcScorer, input_dim: int | None = None) -> None:
        """`input_dim` is the size of a word's vector, if it is not the encoder's."""
        graphs.write_scorer(
            scorer, input_dim or self._encoder.get_output_dim(), self._folder / name
        )

    def write_array(self, name: str, values: torch.Tensor) -> None:
        np.save(self._folder / name, values.detach().numpy())


def write_export(
    model: Any,
    folder: Path,
    int8: str,
    fuse: bool = True,
    trim_to: Sequence[Sentence] = (),
    spare_pieces: int = SPARE_PIECES,
) -> None:
    """All but the gate and the checksums. `int8` is `most`, `all` or `none` of the encoder.

    With `trim_to`, the vocabulary is cut to what those sentences need, and `spare_pieces` more.
    """
    from tokenizers import Tokenizer

    # An inherited method would leave out whatever the subclass adds.
    if "export" not in vars(type(model)):
        raise InputError(
            "only our parser and hybrid can be exported, or a model with an export method of its "
            "own; distil this model into one"
        )
    encoder = model.encoder
    if type(encoder) is not TransformerWordEncoder:
        raise InputError("only a parser with our transformer encoder can be exported")
    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    framing, trimmed = encoder.framing, None
    if trim_to:
        words = words_seen(trim_to, model.language).union(model.gate.cues if model.gate else ())
        trimmed = trim(tokenizer, framing, words, spare_pieces)
        tokenizer, framing = trimmed.tokenizer, trimmed.framing
    writer = GraphWriter(folder, encoder, int8, fuse, trimmed)
    own_settings = model.export(writer)
    if trimmed and not writer.has_trimmed:
        raise InputError("this model cannot be trimmed: its export does not call write_encoder")

    tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
    files.Settings(
        model.phenomena,
        model.task.mapping,
        model.task.affixes,
        encoder.pooling,
        framing,
        int8,
        language=model.language,
        **own_settings,
    ).write(folder)
