"""Wraps a trained network's nodes as an ONNX model."""

import onnx
from onnx import NodeProto, TensorProto, helper


def classifier_model(
    name: str,
    nodes: list[NodeProto],
    constants: list[TensorProto],
    shapes: tuple[list[int], list[int]],
    description: str,
) -> onnx.ModelProto:
    """`shapes` are those of the input, "image", and of the output, "logits"."""
    graph = helper.make_graph(
        nodes,
        name,
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, shapes[0])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, shapes[1])],
        constants,
    )
    model = helper.make_model(
        graph,
        producer_name="cipherloom",
        doc_string=description,
        opset_imports=[helper.make_opsetid("", 13)],
        ir_version=7,
    )
    onnx.checker.check_model(model, full_check=True)
    return model
