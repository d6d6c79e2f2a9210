"""From a loaded archive to an export's files."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from negation_parsing.errors import InputError
from negation_parsing.export import folder as files
from negation_parsing.export import graphs
from negation_parsing.export.calibration import probe, random_input
from negation_parsing.export.int8 import quantise
from negation_parsing.export.sessions import open_graph
from negation_parsing.models.graph_parser import NegationGraphParser
from negation_parsing.models.hybrid import Hybrid
from negation_parsing.models.multitask_parser import MultitaskParser
from negation_parsing.modules.word_encoder import TransformerWordEncoder


def write_export(model: Any, folder: Path, int8: str, fuse: bool = True) -> None:
    """Everything but the gate. `int8` is `most`, `all` or `none` of the encoder's layers."""
    from tokenizers import Tokenizer

    # The runtime would not run what a subclass adds.
    if type(model) not in (NegationGraphParser, MultitaskParser, Hybrid):
        raise InputError("only our parser and hybrid can be exported; distil this model into one")
    encoder = model.encoder
    if type(encoder) is not TransformerWordEncoder:
        raise InputError("only a parser with our transformer encoder can be exported")
    is_hybrid = type(model) is Hybrid
    # Past 2 GB, torch writes a file for each weight.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        given = random_input(encoder.framing, encoder.transformer.config.vocab_size)
        traced = Path(scratch, files.ENCODER)
        if is_hybrid:
            graphs.write_halves(model.halves, traced, upper := traced.with_name(files.UPPER), fuse)
            (lower,) = open_graph(traced).run(None, given)
            _store(upper, {"marked": lower, "mask": given["mask"]}, int8, folder)
            np.save(folder / files.MARKS, model.marks.detach().numpy())
            scorers = {
                files.CUE_SCORER: model.cue_scorer,
                files.scorer_file(*model.phenomena): model.arc_scorer,
            }
        else:
            graphs.write_encoder(encoder, traced, fuse)
            scorers = {files.scorer_file(k): head.scorer for k, head in model.graph_heads.items()}
        _store(traced, given, int8, folder)
    for name, scorer in scorers.items():
        graphs.write_scorer(scorer, encoder.get_output_dim(), folder / name)

    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
    files.Settings(
        model.phenomena,
        model.task.mapping,
        model.task.affixes,
        not is_hybrid and model.decoder.attach_orphans,
        encoder.pooling,
        encoder.framing,
        int8,
        "hybrid" if is_hybrid else "parser",
    ).write(folder)


def _store(traced: Path, given: dict[str, np.ndarray], int8: str, folder: Path) -> None:
    """Quantise the graph at `traced`, for inputs like `given`, and put it in `folder`."""
    import onnx

    graph = onnx.load(traced)
    if int8 != "none":
        quantise(graph, partial(probe, traced, given), spare_narrowing=int8 == "most")
    path = folder / traced.name
    weights = path.with_suffix(".weights")
    # Weights in a file of their own are mapped, so embeddings take memory only once used.
    onnx.save(graph, path, save_as_external_data=True, location=weights.name)
    # ONNX lets only their owner read them.
    shutil.copymode(path, weights)
