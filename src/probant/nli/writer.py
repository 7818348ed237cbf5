"""Writing an ONNX graph one operator at a time, with its weights streamed to a file beside it."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Operand = str | list[int] | NDArray[Any]
"""The name of a computed value ("" for an omitted one), or a constant."""

_RUNTIME_DOMAIN = "com.microsoft"
_PAGE = 4096


class GraphWriter:
    """A graph from the value "input" to the last operator's result."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        """Add an operator, standard or ONNX Runtime's own, and return the name of its result."""
        result = f"{kind}_{len(self._nodes)}"
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        domain = "" if onnx.defs.has(kind) else _RUNTIME_DOMAIN
        self._nodes.append(helper.make_node(kind, inputs, [result], result, domain=domain, **attributes))
        return result

    def save(self, input_type: int, input_shape: list[int | str]) -> None:
        """Write the graph; its result is in float32."""
        source = helper.make_tensor_value_info("input", input_type, input_shape)
        result = helper.make_tensor_value_info(self._nodes[-1].output[0], onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, self._file.stem, [source], [result], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        self._file.write_bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())

    def _constant(self, value: list[int] | NDArray[Any]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        tensor = numpy_helper.from_array(array, f"constant_{len(self._constants)}")
        if array.nbytes > 16 * _PAGE:
            data = self._file.with_suffix(".weights")
            with data.open("ab") as stream:
                stream.write(bytes(-stream.tell() % _PAGE))  # aligned, so that the runtime can map it
                onnx.external_data_helper.set_external_data(tensor, data.name, stream.tell(), array.nbytes)
                stream.write(tensor.raw_data)
            tensor = onnx.TensorProto(
                name=tensor.name,
                dims=tensor.dims,
                data_type=tensor.data_type,
                data_location=tensor.data_location,
                external_data=tensor.external_data,
            )
        self._constants.append(tensor)
        return str(tensor.name)
