"""DINOv2 in ONNX Runtime and OpenVINO."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
import openvino
import torch
from checkpoints import DINOV2
from comparison import made_once
from driver import Floats, Pixels
from onnxruntime.quantization import quantize_dynamic
from peer_torch import Dinov2, imagenet_normalised

Embedder = Callable[[Pixels], Floats]


def exported(work: Path) -> Path:
    def export(path: Path) -> None:
        torch.onnx.export(Dinov2(DINOV2.folder(), torch.float32), (torch.zeros(1, 3, 224, 224),), path, dynamo=False)

    return made_once(work / "dinov2.onnx", export)


def quantised_for_onnx_runtime(work: Path) -> Path:
    return made_once(
        work / "dinov2-int8.onnx",
        lambda path: quantize_dynamic(exported(work), path, op_types_to_quantize=["MatMul"], per_channel=True),
    )


def quantised_for_openvino(work: Path) -> Path:
    """Only the weights: with fixed scales for the activations, the least cosine is about 0.91."""

    def compress(folder: Path) -> None:
        import nncf

        model = nncf.compress_weights(openvino.Core().read_model(exported(work)))
        openvino.save_model(model, folder / "model.xml", compress_to_fp16=False)

    return made_once(work / "dinov2-openvino-int8", compress) / "model.xml"


def in_onnx_runtime(model: Path, threads: int) -> Embedder:
    """Each thread takes frames of its own."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    name = session.get_inputs()[0].name

    def embed(pixels: Pixels) -> Floats:
        with ThreadPoolExecutor(threads) as pool:
            rows = pool.map(lambda frame: session.run(None, {name: imagenet_normalised(frame[None])})[0][0], pixels)
            return np.stack(list(rows))

    return embed


def in_openvino(model: Path, threads: int, precision: str, group: int = 0) -> Embedder:
    """Throughput mode, with a stream for each thread. With 8-bit weights, each `group` of activations gets a scale."""
    settings = {"NUM_STREAMS": threads, "INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": precision}
    settings["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = group
    compiled = openvino.Core().compile_model(model, "CPU", {name: str(value) for name, value in settings.items()})
    queue = openvino.AsyncInferQueue(compiled, 2 * threads)
    rows: dict[int, Floats] = {}
    queue.set_callback(lambda request, i: rows.update({i: request.get_output_tensor().data[0].copy()}))

    def embed(pixels: Pixels) -> Floats:
        for i, frame in enumerate(pixels):
            queue.start_async([imagenet_normalised(frame[None])], i)
        queue.wait_all()
        return np.stack([rows[i] for i in range(len(pixels))])

    return embed
