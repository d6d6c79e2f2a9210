import numpy as np
import onnx
import onnx.parser
from onnx.numpy_helper import from_array
from onnx.reference import ReferenceEvaluator

from negation_parsing.models.export.int8 import quantise
from negation_parsing.runtime.sessions import open_graph

SIZE = 256


def rounding_error(operator, folder, draw, **constants):
    """Of the 8-bit product of `operator`'s output, as a share of the product's own spread."""
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["" : 17]> g (float[1, n, {SIZE}] x) => (float[1, n, 32] y)'
        f"{{ h = {operator} y = MatMul(h, w) }}"
    )
    random = np.random.default_rng(0)
    constants["w"] = random.normal(size=(SIZE, 32))
    model.graph.initializer.extend(from_array(np.float32(v), k) for k, v in constants.items())
    seen, unseen = ({"x": np.float32(draw(random, (1, 100, SIZE)))} for _ in range(2))
    exact = ReferenceEvaluator(model)
    (values,), (expected,) = exact.run(["h"], seen), exact.run(None, unseen)
    quantise(model, lambda names: {"h": values[0]}, spare_narrowing=False)
    assert "MatMul" not in {node.op_type for node in model.graph.node}
    onnx.save(model, folder / "graph.onnx")
    (found,) = open_graph(folder / "graph.onnx").run(None, unseen)
    return np.std(found - expected) / np.std(expected, axis=1).mean()


def normal(random, shape):
    return random.normal(size=shape)


def test_a_huge_channel_does_not_coarsen_the_others(tmp_path):
    constants = {"scale": np.ones(SIZE), "bias": 60 * np.eye(SIZE)[0]}
    assert (
        rounding_error("LayerNormalization(x, scale, bias)", tmp_path, normal, **constants) < 0.04
    )


def test_no_levels_are_spent_on_values_that_never_come(tmp_path):
    def peaked(random, shape):
        return normal(random, shape) + 100 * np.eye(SIZE)[0]

    assert rounding_error("Relu(x)", tmp_path, peaked) < 0.2


def test_a_huge_piece_does_not_coarsen_the_others(tmp_path):
    def uneven(random, shape):
        return normal(random, shape) * np.geomspace(1, 100, shape[1])[:, None]

    assert rounding_error("Identity(x)", tmp_path, uneven) < 0.02
