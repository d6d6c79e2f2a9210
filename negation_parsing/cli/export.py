"""Write a fast model that runs on ONNX Runtime, and that annotate and the Python API load."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from negation_parsing.annotation import Sentence, require_labels
from negation_parsing.cli import note, options
from negation_parsing.common.files import atomic_folder
from negation_parsing.corpora import read_corpus
from negation_parsing.decoding.bilstm.annotating import Network
from negation_parsing.decoding.gate import Gate
from negation_parsing.errors import InputError, import_extra
from negation_parsing.inference.loading import for_documents, open_model
from negation_parsing.inference.raw_text import read_raw_text
from negation_parsing.models.export import report
from negation_parsing.models.export.trimming import SPARE_PIECES
from negation_parsing.runtime.folder import TOKENIZER, is_export
from negation_parsing.training.exporting import export

_ENOUGH_SENTENCES = 3000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model.tar.gz, or a training run's folder")
    parser.add_argument("output", metavar="OUT", help="a new or empty folder")
    parser.add_argument("--dev", metavar="CORPUS", help="report the change in accuracy on this")
    parser.add_argument("--json", action="store_true", help="give that report as JSON")
    parser.add_argument(
        "--int8",
        choices=("all", "most", "none"),
        type=str.lower,
        default="all",
        help="the encoder's layers that get 8-bit weights; most spares the most sensitive "
        "(default: %(default)s)",
    )
    parser.add_argument("--no-fusion", action="store_true", help="leave the graph as it is traced")
    parser.add_argument(
        "--trim-to",
        action="append",
        default=[],
        metavar="TEXT",
        help="drop word pieces that the language of this text or corpus hardly uses; repeatable",
    )
    parser.add_argument(
        "--spare-pieces",
        type=int,
        metavar="N",
        help=f"how many pieces to keep for words that are not in it (default: {SPARE_PIECES})",
    )
    gate = parser.add_mutually_exclusive_group()
    gate.add_argument(
        "--gate-text",
        action="append",
        default=[],
        metavar="TEXT",
        help="teach the gate the cues that the model finds in this text or corpus; repeatable",
    )
    gate.add_argument("--no-gate", action="store_true", help="run the encoder on every sentence")
    options.add_brat_types(parser)
    options.add_packages(parser)


def run(arguments: Namespace) -> None:
    for module in "onnx", "onnxruntime":
        import_extra(module, "export")
    if is_export(arguments.model):
        raise InputError("this is an export already; name the archive", arguments.model)
    if arguments.json and not arguments.dev:
        raise InputError("--json needs --dev, since there is no report without it")
    spare_pieces = _spare_pieces(arguments)
    with atomic_folder(arguments.output) as folder:
        model: Any = open_model(arguments.model, "cpu")
        reading = {"brat_types": arguments.brat_types, "language": model.language}
        dev = read_corpus(arguments.dev, **reading).sentences if arguments.dev else []
        text, trim_to = (
            [sentence for name in names for sentence in read_raw_text(name, **reading)]
            for names in (arguments.gate_text, arguments.trim_to)
        )
        require_labels(dev, model.phenomena)
        try:
            gate = export(
                model,
                folder,
                text,
                gated=not arguments.no_gate,
                int8=arguments.int8,
                fuse=not arguments.no_fusion,
                trim_to=trim_to,
                spare_pieces=spare_pieces,
            )
        except InputError as error:
            raise error.at(arguments.model) from None
        if trim_to:
            _note_trimming(model, folder)
        if not arguments.no_gate and not isinstance(model, Network):
            _note_weak_gate(gate, model, len(text))
        if dev:
            before, after = _answers(model, dev), _answers(open_model(folder), dev)
            changes = report.compare(dev, before, after, model.phenomena, gate)
            print(json.dumps(changes) if arguments.json else report.as_text(changes))


def _spare_pieces(arguments: Namespace) -> int:
    if arguments.spare_pieces is None:
        return SPARE_PIECES
    if not arguments.trim_to:
        raise InputError("--spare-pieces needs --trim-to, since no piece is dropped without it")
    if arguments.spare_pieces < 0:
        raise InputError("--spare-pieces must be 0 or more")
    return arguments.spare_pieces


def _note_trimming(model: Any, folder: Path) -> None:
    kept = Tokenizer.from_file(str(folder / TOKENIZER)).get_vocab_size()
    note(f"kept {kept:,} of the encoder's {len(model.encoder.tokenizer):,} word pieces")


def _answers(model: Any, sentences: Sequence[Sentence]) -> list[Sentence]:
    return list(for_documents(model).annotate_sentences(sentences))


def _note_weak_gate(gate: Gate | None, model: Any, sentences: int) -> None:
    if not gate:
        note(
            "the export has no gate, and is slower for it: the archive does not list its cues; "
            "give --gate-text a few thousand sentences to learn them from"
        )
    elif not model.gate and sentences < _ENOUGH_SENTENCES:
        note(
            f"the gate knows only the cues of these {sentences} sentences, and will lose others; "
            f"give --gate-text {_ENOUGH_SENTENCES:,} or more, or use --no-gate"
        )
