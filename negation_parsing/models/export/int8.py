"""Eight-bit products in an encoder's graph.

ONNX Runtime's own dynamic quantisation scales a whole batch by one number. An answer then depends
on the other sentences, and one outlying piece coarsens them all. Here each piece has its own scale.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from negation_parsing.models.export import calibration

if TYPE_CHECKING:
    from onnx import ModelProto, NodeProto

Arrays = dict[str, np.ndarray]

_LEVELS = 127
_RUNTIME_DOMAIN = "com.microsoft"
_CONSTANTS: Arrays = {
    "int8/flat": np.array([-1], np.int64),
    "int8/least": np.array(1e-12, np.float32),
}


def quantise(
    model: "ModelProto", probe: Callable[[Sequence[str]], Arrays], spare_narrowing: bool
) -> None:
    """Rewrite each product with a weight matrix, and the table of pieces' embeddings, in place.

    `probe` gives typical values of the named tensors. `spare_narrowing` leaves each feed-forward
    block's output layer in fp32, since its input has the largest outliers.
    """
    from onnx import helper, numpy_helper

    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    weights: dict[str, list[str]] = defaultdict(list)
    for node in graph.node:
        tensor = stored.get(node.input[1]) if node.op_type == "MatMul" else None
        if tensor and len(tensor.dims) == 2 and not (spare_narrowing and _narrows(*tensor.dims)):
            weights[node.input[0]].append(tensor.name)
    # Only after a normalisation do the same channels stand out in every text.
    normalised = {node.output[0] for node in graph.node if node.op_type == "LayerNormalization"}
    # Layers that are given vectors get them from a normalisation in another graph.
    normalised.update(given.name for given in graph.input)
    added = dict(_CONSTANTS)
    for source, values in probe(list(weights)).items():
        matrices = {name: numpy_helper.to_array(stored[name]) for name in weights[source]}
        added |= _arrays(source, values, matrices, balance=source in normalised)
    scaled: set[str] = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in stored and node.input[1] == "ids":
            added |= _table_arrays(node.input[0], numpy_helper.to_array(stored[node.input[0]]))
            nodes += _look_up(node.input[0], node.input[1], node.output[0])
            continue
        if node.op_type != "MatMul" or node.input[1] not in weights.get(node.input[0], ()):
            nodes.append(node)
            continue
        source, weight = node.input
        if source not in scaled:
            scaled.add(source)
            nodes += _scale_rows(source, balance=source in normalised)
        nodes.append(_product(source, weight, node.output[0]))
    used = {name for node in nodes for name in node.input}
    del graph.node[:]
    graph.node.extend(nodes)
    for name in stored.keys() - used:
        graph.initializer.remove(stored[name])
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in added.items())
    if all(opset.domain != _RUNTIME_DOMAIN for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _arrays(source: str, values: np.ndarray, matrices: Arrays, balance: bool) -> Arrays:
    """The constants for the products of `source` with each of `matrices`."""
    arrays: Arrays = {}
    if balance:
        divisors = calibration.channel_divisors(values, list(matrices.values()))
        arrays["factors"] = 1 / divisors
        values = values / divisors
        matrices = {name: matrix * divisors[:, None] for name, matrix in matrices.items()}
    zero = calibration.zero_point(values)
    arrays["zero"] = np.array(zero, np.uint8)
    arrays["step up"] = np.array(1 / (255 - zero), np.float32)
    arrays["step down"] = np.array(-1 / zero, np.float32)
    for name, matrix in matrices.items():
        arrays[f"{name}/scales"] = scales = _column_scales(matrix)
        arrays[f"{name}/int8"] = np.rint(matrix / scales).astype(np.int8)
    return {f"{source}/{name}": array for name, array in arrays.items()}


def _table_arrays(name: str, table: np.ndarray) -> Arrays:
    """Quantise a table of embeddings, with a scale for each row."""
    scales = np.maximum(np.abs(table).max(1, keepdims=True), _CONSTANTS["int8/least"]) / _LEVELS
    return {f"{name}/int8": np.rint(table / scales).astype(np.int8), f"{name}/scales": scales}


def _look_up(table: str, ids: str, output: str) -> list["NodeProto"]:
    from onnx import TensorProto

    return [
        _node("Gather", [f"{table}/int8", ids], f"{table}/bytes"),
        _node("Gather", [f"{table}/scales", ids], f"{table}/scale"),
        _node("Cast", [f"{table}/bytes"], f"{table}/levels", to=TensorProto.FLOAT),
        _node("Mul", [f"{table}/levels", f"{table}/scale"], output),
    ]


def _column_scales(matrix: np.ndarray) -> np.ndarray:
    """Each column's scale. Without VNNI, the sum of two products must fit in 16 bits."""
    pairs = np.add.reduceat(matrix, range(0, len(matrix), 2))
    largest = np.maximum(np.abs(matrix).max(0), np.abs(pairs).max(0))
    return np.maximum(largest, _CONSTANTS["int8/least"]) / _LEVELS


def _narrows(inputs: int, outputs: int) -> bool:
    return inputs > outputs


def _node(operator: str, inputs: list[str], output: str, **attributes: Any) -> "NodeProto":
    from onnx import helper

    return helper.make_node(operator, inputs, [output], name=output, **attributes)


def _scale_rows(name: str, balance: bool) -> list["NodeProto"]:
    def named(*parts: str) -> list[str]:
        return [f"{name}/{part}" for part in parts]

    balancing = [_node("Mul", [name, *named("factors")], *named("balanced"))] if balance else []
    values = named("balanced") if balance else [name]
    return [
        *balancing,
        _node("ReduceMax", values, *named("highest"), axes=[-1]),
        _node("ReduceMin", values, *named("lowest"), axes=[-1]),
        _node("Mul", named("highest", "step up"), *named("above")),
        _node("Mul", named("lowest", "step down"), *named("below")),
        _node("Max", [*named("above", "below"), "int8/least"], *named("scale")),
        # A scale for each row needs a matrix.
        _node("Flatten", values, *named("rows"), axis=-1),
        _node("Reshape", [*named("scale"), "int8/flat"], *named("scales")),
        _node("Shape", named("scales"), *named("count")),
        _node("Expand", named("zero", "count"), *named("zeros")),
        _node("QuantizeLinear", named("rows", "scales", "zeros"), *named("bytes"), axis=0),
        _node("Shape", [name], *named("shape")),
        _node("Reshape", named("bytes", "shape"), *named("int8")),
    ]


def _product(source: str, weight: str, output: str) -> "NodeProto":
    parts = "int8", f"{weight}/int8", "scale", f"{weight}/scales", "zero"
    inputs = [f"{source}/{part}" for part in parts]
    return _node("MatMulIntegerToFloat", inputs, output, domain=_RUNTIME_DOMAIN)
