"""Eight-bit products in an encoder's graph.

ONNX Runtime's own dynamic quantisation scales a whole batch by one number. An answer then depends
on the other sentences, and one outlying piece coarsens them all. Here each piece has its own scale.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from onnx import ModelProto, NodeProto

_LEVELS = 127
_RUNTIME_DOMAIN = "com.microsoft"
_CONSTANTS: dict[str, np.ndarray] = {
    "int8/step": np.array(1 / _LEVELS, np.float32),
    "int8/zero": np.array(128, np.uint8),
    "int8/flat": np.array([-1], np.int64),
    "int8/least": np.array(1e-12, np.float32),
}


def quantise(model: "ModelProto", spare_narrowing: bool) -> None:
    """Rewrite each product with a weight matrix, in place.

    `spare_narrowing` leaves each feed-forward block's output layer in fp32, since its input has
    the largest outliers.
    """
    from onnx import helper, numpy_helper

    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    added = dict(_CONSTANTS)
    scaled: set[str] = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
        tensor = stored.get(node.input[1]) if node.op_type == "MatMul" else None
        if not tensor or len(tensor.dims) != 2 or (spare_narrowing and _narrows(*tensor.dims)):
            nodes.append(node)
            continue
        source, weight = node.input
        matrix = numpy_helper.to_array(tensor)
        scales = _column_scales(matrix)
        added[f"{weight}/int8"] = np.rint(matrix / scales).astype(np.int8)
        added[f"{weight}/scales"] = scales
        if source not in scaled:
            scaled.add(source)
            nodes += _scale_rows(source)
        nodes.append(_product(source, weight, node.output[0]))
    used = {name for node in nodes for name in node.input}
    del graph.node[:]
    graph.node.extend(nodes)
    for name in stored.keys() - used:
        graph.initializer.remove(stored[name])
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in added.items())
    if all(one.domain != _RUNTIME_DOMAIN for one in model.opset_import):
        model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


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


def _scale_rows(name: str) -> list["NodeProto"]:
    """Only three of these read the whole input, and none copies it."""

    def own(*parts: str) -> list[str]:
        return [f"{name}/{part}" for part in parts]

    return [
        _node("ReduceMax", [name], *own("highest"), axes=[-1]),
        _node("ReduceMin", [name], *own("lowest"), axes=[-1]),
        _node("Neg", own("lowest"), *own("depth")),
        _node("Max", [*own("highest", "depth"), "int8/least"], *own("largest")),
        _node("Mul", [*own("largest"), "int8/step"], *own("scale")),
        # A scale for each row needs a matrix.
        _node("Flatten", [name], *own("rows"), axis=-1),
        _node("Reshape", [*own("scale"), "int8/flat"], *own("scales")),
        _node("Shape", own("scales"), *own("count")),
        _node("Expand", ["int8/zero", *own("count")], *own("zeros")),
        _node("QuantizeLinear", own("rows", "scales", "zeros"), *own("bytes"), axis=0),
        _node("Shape", [name], *own("shape")),
        _node("Reshape", own("bytes", "shape"), *own("int8")),
    ]


def _product(source: str, weight: str, output: str) -> "NodeProto":
    inputs = [
        f"{source}/int8",
        f"{weight}/int8",
        f"{source}/scale",
        f"{weight}/scales",
        "int8/zero",
    ]
    return _node("MatMulIntegerToFloat", inputs, output, domain=_RUNTIME_DOMAIN)
