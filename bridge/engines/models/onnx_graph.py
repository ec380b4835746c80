"""Writing an ONNX graph one operation at a time, with matrix products in int8."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from bridge.engines.models.checkpoint import Tensor

Operand = str | NDArray[Any] | np.generic  # the name of a value in the graph, or a constant

_RUNTIME_DOMAIN = "com.microsoft"
_OPSETS = {"": 17, _RUNTIME_DOMAIN: 1}
_IR_VERSION = 8  # the onnx package's default may be newer than onnxruntime reads
_STEP = np.float32(1 / 127)
_ZERO = np.uint8(128)  # x86 multiplies unsigned bytes by signed ones fastest
# Without VNNI, x86 adds pairs of products in 16 bits, which 2 * 255 * 64 just fits.
_LARGEST_WEIGHT = 64
_TINY = np.float32(1e-12)


class Quantised(NamedTuple):
    """Rows as bytes, and each row's largest magnitude."""

    rows: str
    peaks: str


class Graph:
    def __init__(self, *integer_inputs: str) -> None:
        self._model = helper.make_model(
            helper.make_graph([], "model", [], []),
            opset_imports=[helper.make_opsetid(*each) for each in _OPSETS.items()],
            ir_version=_IR_VERSION,
        )
        self._graph = self._model.graph
        for name in integer_inputs:
            self._graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, ["n"]))

    def apply(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        """The name of the result. An empty name leaves out an optional operand."""
        result = f"{operator}_{len(self._graph.node)}"
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        domain = "" if onnx.defs.has(operator) else _RUNTIME_DOMAIN
        self._graph.node.append(
            helper.make_node(operator, inputs, [result], domain=domain, **attributes)
        )
        return result

    def look_up(self, table: Tensor, indices: str) -> str:
        rows, steps = _as_int8(table, 127)
        found = self.apply("Cast", self.apply("Gather", rows, indices), to=TensorProto.FLOAT)
        return self.apply("Mul", found, self.apply("Gather", steps, indices))

    def quantise(self, states: str) -> Quantised:
        """Each token has its own scale, as a few are so large that one would flatten the rest."""
        peaks = self.apply("ReduceMax", self.apply("Abs", states), axes=[-1])
        within_one = self.apply("Div", states, self.apply("Max", peaks, _TINY))
        return Quantised(self.apply("QuantizeLinear", within_one, _STEP, _ZERO), peaks)

    def project(self, states: Quantised, weight: Tensor) -> str:
        """`weight` has a row for each output."""
        rows, steps = _as_int8(weight, _LARGEST_WEIGHT)
        operands = (states.rows, rows.T, _STEP, steps.ravel(), _ZERO)
        return self.apply("Mul", self.apply("MatMulIntegerToFloat", *operands), states.peaks)

    def save(self, output: str, path: Path) -> None:
        """The weights go beside the graph, where onnxruntime maps them instead of copying them."""
        self._graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        onnx.save(self._model, path, save_as_external_data=True, location=f"{path.name}.data")

    def _constant(self, value: NDArray[Any] | np.generic) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _as_int8(matrix: Tensor, largest: int) -> tuple[NDArray[np.int8], Tensor]:
    steps = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), _TINY) / largest
    return np.rint(matrix / steps).astype(np.int8), steps
