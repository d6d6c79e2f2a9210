"""Running one ONNX graph."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np

# Small enough that a batch has work for several threads.
PIECES_PER_PASS = 512

_run_options: ContextVar[Any] = ContextVar("run_options", default=None)


class Stop:
    """Lets one thread end the graphs that others are running."""

    def __init__(self) -> None:
        import onnxruntime

        self._options = onnxruntime.RunOptions()

    def set(self) -> None:
        self._options.terminate = True

    @contextmanager
    def watched(self) -> Iterator[None]:
        """In this block, a graph raises an error as soon as the stop is set."""
        token = _run_options.set(self._options)
        try:
            yield
        finally:
            _run_options.reset(token)


class Graph:
    def __init__(self, session: Any) -> None:
        self._session = session

    def run(self, outputs: Sequence[str] | None, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        """The named outputs, or all of them."""
        return self._session.run(outputs, inputs, _run_options.get())


def open_graph(path: Path) -> Graph:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Whole groups run side by side instead, which also overlaps them with the work in Python.
    options.intra_op_num_threads = 1
    # A plan of memory for each shape of input would be kept for ever.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    # ONNX Runtime refuses a link that leads out of the graph's folder, so it gets the content.
    # Releases that cannot take it follow any link.
    weights = path.with_suffix(".weights")
    if weights.is_symlink() and hasattr(options, "add_external_initializers_from_files_in_memory"):
        content = np.memmap(weights, mode="r")
        options.add_external_initializers_from_files_in_memory(
            [weights.name], [content], [len(content)]
        )
    session = onnxruntime.InferenceSession(
        str(path), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    return Graph(session)


def run_rows(
    graph: Any, name: str, rows: Sequence[np.ndarray], width: int, padding: float
) -> Iterator[np.ndarray]:
    """The vectors that an encoder's graph gives for each row of its input `name`."""
    step = max(PIECES_PER_PASS // width, 1)
    for first in range(0, len(rows), step):
        batch = rows[first : first + step]
        mask = _is_filled([len(row) for row in batch], width)
        padded = np.full(mask.shape + batch[0].shape[1:], padding, batch[0].dtype)
        padded[mask] = np.concatenate(batch)
        (vectors,) = graph.run(None, {name: padded, "mask": mask.astype(np.int64)})
        yield from (output[: len(row)] for output, row in zip(vectors, batch, strict=True))


def word_vectors(
    pieces: np.ndarray, sizes: Sequence[Sequence[int]], width: int, pooling: str = "mean"
) -> np.ndarray:
    """(sentences, width, dimension), from the pieces' vectors and each word's number of pieces."""
    counts = np.concatenate(sizes)
    starts = counts.cumsum() - counts
    if pooling == "mean":
        pooled = np.add.reduceat(pieces, starts) / counts[:, None].astype(np.float32)
    else:
        pooled = pieces[starts]
    words = np.zeros((len(sizes), width, pieces.shape[1]), np.float32)
    words[_is_filled([len(of_words) for of_words in sizes], width)] = pooled
    return words


def _is_filled(lengths: Sequence[int], width: int) -> np.ndarray:
    """(rows, width): false where a row of that length is padded."""
    return np.arange(width) < np.array(lengths)[:, None]
