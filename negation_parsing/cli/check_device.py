"""Check a GPU: train each kind of model on it briefly, and compare its answers with the CPU's.

It needs no corpora, and no network if the encoder is a folder.
"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from negation_parsing.cli import note, options, streams
from negation_parsing.common.cores import thread_count
from negation_parsing.errors import InputError, import_extra
from negation_parsing.training.recipes.device_check import KINDS, Check, torch_device
from negation_parsing.training.recipes.device_check.running import DeviceCheck

_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cuda-device", type=int, default=0, metavar="N", help="-1 is the CPU (default: 0)"
    )
    parser.add_argument(
        "--encoder",
        default=_ENCODER,
        metavar="NAME",
        help="a small encoder of BERT's kind, by hub name or folder (default: %(default)s)",
    )
    parser.add_argument(
        "--only", action="append", choices=KINDS, help="check this kind of model; repeatable"
    )
    parser.add_argument(
        "--steps",
        type=options.count,
        default=200,
        metavar="N",
        help="about how many batches each model trains on (default: %(default)s)",
    )
    parser.add_argument(
        "--jobs",
        type=options.count,
        metavar="N",
        help="models at a time (default: one for every two cores)",
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="leave the runs and logs in this new folder"
    )


def run(arguments: Namespace) -> None:
    jobs = arguments.jobs or max(thread_count() // 2, 1)
    if arguments.keep and arguments.keep.exists():
        raise InputError("this already exists; name a new folder", str(arguments.keep))
    import_extra("onnx", "export")
    note(f"checking {_describe_device(arguments.cuda_device)}")
    # These bring in torch.
    from negation_parsing.modules.packing import PACKABLE_TYPES
    from negation_parsing.modules.pretrained import fetch, load_config

    encoder = fetch(arguments.encoder).resolve()
    packing = load_config(encoder).model_type in PACKABLE_TYPES
    kinds = [kind for kind in KINDS if kind in (arguments.only or KINDS)]
    checks: list[Check] = []

    def report(check: Check) -> None:
        checks.append(check)
        verdict = "ok" if check.passed else "FAILED"
        detail = streams.spell_out_controls(check.detail)
        print(f"{verdict:8}{check.kind:11}{check.name:17}{detail}", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        device_check = DeviceCheck(folder, encoder, arguments.cuda_device, arguments.steps, packing)
        device_check.run(kinds, jobs, report)
    if failures := sum(not check.passed for check in checks):
        logs = f"the logs are in {folder}" if arguments.keep else "--keep DIR keeps the logs"
        raise InputError(f"{failures} of {len(checks)} checks failed; {logs}")
    note(f"all {len(checks)} checks passed")


def _describe_device(cuda_device: int) -> str:
    """A device that torch cannot compute on is refused."""
    import torch

    from negation_parsing.models.archives.loading import device_fault

    if cuda_device < 0:
        return f"the CPU, with torch {torch.__version__}"
    if fault := device_fault(torch_device(cuda_device)):
        raise InputError(
            f"there is no usable GPU {cuda_device} ({fault}); --cuda-device -1 checks the CPU"
        )
    return f"{torch.cuda.get_device_name(cuda_device)}, with torch {torch.__version__}"
