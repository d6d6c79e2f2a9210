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
        scales = np.maximum(np.abs(matrix).max(0), _CONSTANTS["int8/least"]) / _LEVELS
        added[f"{weight}/int8"] = np.rint(matrix / scales).astype(np.int8)
        added[f"{weight}/scales"] = scales
        if source not in scaled:
            scaled.add(source)
            nodes += _scale_rows(source)
        nodes += _product(source, weight, node.output[0])
    used = {name for node in nodes for name in node.input}
    del graph.node[:]
    graph.node.extend(nodes)
    for name in stored.keys() - used:
        graph.initializer.remove(stored[name])
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in added.items())
    if all(one.domain != _RUNTIME_DOMAIN for one in model.opset_import):
        model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _narrows(inputs: int, outputs: int) -> bool:
    return inputs > outputs


def _node(operator: str, inputs: list[str], output: str, **attributes: Any) -> "NodeProto":
    from onnx import helper

    return helper.make_node(operator, inputs, [output], name=output, **attributes)


def _scale_rows(name: str) -> list["NodeProto"]:
    return [
        _node("Abs", [name], f"{name}/sizes"),
        _node("ReduceMax", [f"{name}/sizes"], f"{name}/largest", axes=[-1]),
        _node("Add", [f"{name}/largest", "int8/least"], f"{name}/scale"),
        _node("Div", [name, f"{name}/scale"], f"{name}/unit"),
        _node("QuantizeLinear", [f"{name}/unit", "int8/step", "int8/zero"], f"{name}/int8"),
    ]


def _product(source: str, weight: str, output: str) -> list["NodeProto"]:
    inputs = [f"{source}/int8", f"{weight}/int8", "int8/step", f"{weight}/scales", "int8/zero"]
    return [
        _node("MatMulIntegerToFloat", inputs, f"{output}/unscaled", domain=_RUNTIME_DOMAIN),
        _node("Mul", [f"{output}/unscaled", f"{source}/scale"], output),
    ]
