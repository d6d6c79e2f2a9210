"""Eight-bit products in an encoder's graph.

ONNX Runtime's own dynamic quantisation scales a whole batch by one number. An answer then depends
on the other sentences, and one outlying piece coarsens them all. Here each piece has its own scale.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from negation_parsing.export import calibration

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
    """Rewrite each product with a weight matrix, in place.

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
    # A hybrid's upper layers are given the output of one.
    normalised.add("marked")
    added = dict(_CONSTANTS)
    for source, values in probe(list(weights)).items():
        matrices = {name: numpy_helper.to_array(stored[name]) for name in weights[source]}
        added |= _arrays(source, values, matrices, balance=source in normalised)
    scaled: set[str] = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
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
    if all(one.domain != _RUNTIME_DOMAIN for one in model.opset_import):
        model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _arrays(source: str, values: np.ndarray, matrices: Arrays, balance: bool) -> Arrays:
    """The constants for the products of `source` with each of `matrices`."""
    own: Arrays = {}
    if balance:
        divisors = calibration.channel_divisors(values, list(matrices.values()))
        own["factors"] = 1 / divisors
        values = values / divisors
        matrices = {name: matrix * divisors[:, None] for name, matrix in matrices.items()}
    zero = calibration.zero_point(values)
    own["zero"] = np.array(zero, np.uint8)
    own["step up"] = np.array(1 / (255 - zero), np.float32)
    own["step down"] = np.array(-1 / zero, np.float32)
    for name, matrix in matrices.items():
        own[f"{name}/scales"] = scales = _column_scales(matrix)
        own[f"{name}/int8"] = np.rint(matrix / scales).astype(np.int8)
    return {f"{source}/{name}": array for name, array in own.items()}


def _column_scales(matrix: np.ndarray) -> np.ndarray:
    """Without VNNI, each two neighbouring products are added in 16 bits, and that must fit."""
    pairs = np.add.reduceat(matrix, range(0, len(matrix), 2))
    largest = np.maximum(np.abs(matrix).max(0), np.abs(pairs).max(0))
    return np.maximum(largest, _CONSTANTS["int8/least"]) / _LEVELS


def _narrows(inputs: int, outputs: int) -> bool:
    return inputs > outputs


def _node(operator: str, inputs: list[str], output: str, **attributes: Any) -> "NodeProto":
    from onnx import helper

    return helper.make_node(operator, inputs, [output], name=output, **attributes)


def _scale_rows(name: str, balance: bool) -> list["NodeProto"]:
    def own(*parts: str) -> list[str]:
        return [f"{name}/{part}" for part in parts]

    balancing = [_node("Mul", [name, *own("factors")], *own("balanced"))] if balance else []
    values = own("balanced") if balance else [name]
    return [
        *balancing,
        _node("ReduceMax", values, *own("highest"), axes=[-1]),
        _node("ReduceMin", values, *own("lowest"), axes=[-1]),
        _node("Mul", own("highest", "step up"), *own("above")),
        _node("Mul", own("lowest", "step down"), *own("below")),
        _node("Max", [*own("above", "below"), "int8/least"], *own("scale")),
        # A scale for each row needs a matrix.
        _node("Flatten", values, *own("rows"), axis=-1),
        _node("Reshape", [*own("scale"), "int8/flat"], *own("scales")),
        _node("Shape", own("scales"), *own("count")),
        _node("Expand", own("zero", "count"), *own("zeros")),
        _node("QuantizeLinear", own("rows", "scales", "zeros"), *own("bytes"), axis=0),
        _node("Shape", [name], *own("shape")),
        _node("Reshape", own("bytes", "shape"), *own("int8")),
    ]


def _product(source: str, weight: str, output: str) -> "NodeProto":
    parts = "int8", f"{weight}/int8", "scale", f"{weight}/scales", "zero"
    inputs = [f"{source}/{part}" for part in parts]
    return _node("MatMulIntegerToFloat", inputs, output, domain=_RUNTIME_DOMAIN)
