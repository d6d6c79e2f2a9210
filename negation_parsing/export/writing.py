"""From a loaded archive to an export's files."""

import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from negation_parsing.errors import InputError
from negation_parsing.export import folder as files
from negation_parsing.export import graphs
from negation_parsing.export.calibration import probe
from negation_parsing.export.int8 import quantise
from negation_parsing.models.graph_parser import NegationGraphParser
from negation_parsing.models.multitask_parser import MultitaskParser
from negation_parsing.modules.word_encoder import TransformerWordEncoder


def write_export(model: Any, folder: Path, int8: str, fuse: bool = True) -> None:
    """Everything but the gate. `int8` is `most`, `all` or `none` of the encoder's layers."""
    import onnx
    from tokenizers import Tokenizer

    # The runtime would not run what a subclass adds.
    if type(model) not in (NegationGraphParser, MultitaskParser):
        raise InputError("only our graph parser can be exported; distil this model into one")
    encoder = model.encoder
    if type(encoder) is not TransformerWordEncoder:
        raise InputError("only a parser with our transformer encoder can be exported")
    # Past 2 GB, torch writes a file for each weight.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        graphs.write_encoder(encoder, traced := Path(scratch, files.ENCODER), fuse)
        graph = onnx.load(traced)
        if int8 != "none":
            pieces = encoder.transformer.config.vocab_size
            values = partial(probe, traced, framing=encoder.framing, pieces=pieces)
            quantise(graph, values, spare_narrowing=int8 == "most")
    # Weights in a file of their own are mapped, so embeddings take memory only once used.
    onnx.save(
        graph, folder / files.ENCODER, save_as_external_data=True, location=files.ENCODER_WEIGHTS
    )
    # ONNX lets only their owner read them.
    shutil.copymode(folder / files.ENCODER, folder / files.ENCODER_WEIGHTS)
    for name, head in model.graph_heads.items():
        graphs.write_scorer(head.scorer, encoder.get_output_dim(), folder / files.scorer_file(name))

    tokenizer = Tokenizer.from_str(encoder.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / files.TOKENIZER), pretty=False)
    files.Settings(
        model.phenomena,
        model.task.mapping,
        model.task.affixes,
        model.decoder.attach_orphans,
        encoder.pooling,
        encoder.framing,
        int8,
    ).write(folder)
