"""Read and change the little of an ONNX file that matters here. The `onnx` package is too slow to import."""

from functools import cache
from typing import Any

# From onnx.proto: each message's fields as (name, number, type, repeated). Other fields are kept as they are.
_SCHEMA = {
    "Model": [("graph", 7, "Graph", False)],
    "Graph": [("node", 1, "Node", True), ("initializer", 5, "Tensor", True), ("output", 12, "Value", True)],
    "Node": [("output", 2, "string", True), ("op_type", 4, "string", False)],
    "Tensor": [("external_data", 13, "bytes", True)],
    "Value": [("name", 1, "string", False)],
}


def parse_model(content: bytes) -> Any:
    return _model_class().FromString(content)


def has_outside_weights(model: Any) -> bool:
    return any(tensor.external_data for tensor in model.graph.initializer)


def drop_last_rectifier(model: Any) -> None:
    """Make the first output what went into the rectifier that gives it, if one does."""
    for node in model.graph.node:
        if node.op_type == "Relu" and model.graph.output[0].name in node.output:
            node.op_type = "Identity"


@cache
def _model_class() -> Any:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

    file = descriptor_pb2.FileDescriptorProto(name="onnx_outline.proto")
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for name, number, kind, repeated in fields:
            label = "LABEL_REPEATED" if repeated else "LABEL_OPTIONAL"
            typed = {"type_name": f".{kind}"} if kind in _SCHEMA else {"type": f"TYPE_{kind.upper()}"}
            message.field.add(name=name, number=number, label=label, **typed)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))
