"""Writes a PyTorch model as ONNX, in a form that OpenCV 4 and 5 can run at any size."""

import io
import warnings
from collections.abc import Mapping, Sequence

import torch

from fourseer.vision.geometry import Array


def exported(
    model: torch.nn.Module,
    inputs: Mapping[str, Array],
    outputs: Sequence[str],
    free_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> bytes:
    """`inputs` are an example. `free_axes` name those axes of each that can have any length."""
    content = io.BytesIO()
    # The tracing exporter is deprecated, but OpenCV 4 cannot read what its successor writes.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model,
            tuple(map(torch.from_numpy, inputs.values())),
            content,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free_axes,
            opset_version=17,
            dynamo=False,
        )
    return content.getvalue()
