"""What an encoder's products are given, so that eight bits can be spent where the values lie."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from negation_parsing.runtime.sessions import open_graph
from negation_parsing.text.windows import Framing

_SENTENCES, _PIECES = 8, 30
# A channel that happens to be quiet here must not be magnified much.
_LEAST_DIVISOR = 0.25


def random_input(framing: Framing, pieces: int) -> np.ndarray:
    """Random pieces to calibrate on. They will do, since any text has the same outliers."""
    drawn = np.random.RandomState(0).randint(pieces, size=(_SENTENCES, _PIECES))
    rows = [[*framing.opening, *row[: framing.window], *framing.closing] for row in drawn]
    return np.array(rows, np.int64)


def probe(path: Path, given: dict[str, np.ndarray], names: Sequence[str]) -> dict[str, np.ndarray]:
    """The (pieces, channels) values of each named tensor in the graph at `path`."""
    import onnx

    model = onnx.load(path, load_external_data=False)
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    onnx.save(model, probing := path.with_name(f"probing-{path.name}"))
    outputs = open_graph(probing).run(names, given)
    rows = (values.reshape(-1, values.shape[-1]) for values in outputs)
    return dict(zip(names, rows, strict=True))


def channel_divisors(values: np.ndarray, matrices: Sequence[np.ndarray]) -> np.ndarray:
    """Share each channel's size evenly between the input and the weights that multiply it.

    The method is known as SmoothQuant. A few huge channels would otherwise coarsen all the others.
    """
    inputs, weights = np.square(values).mean(0), np.square(np.hstack(matrices)).mean(1)
    tiny = np.finfo(np.float32).eps
    divisors = ((inputs + tiny) / (weights + tiny)) ** 0.25
    return np.maximum(divisors / np.median(divisors), _LEAST_DIVISOR).astype(np.float32)


def zero_point(values: np.ndarray) -> int:
    """The byte for 0 that gives the finest steps. After an activation, few values lie below it."""
    zeros = np.arange(1, 255)[:, None]
    steps = np.maximum(values.max(1) / (255 - zeros), -values.min(1) / zeros)
    return int(zeros[np.square(steps).mean(1).argmin(), 0])
