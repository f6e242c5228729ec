"""Prints a video's V_cpx, computed with PyAV and transformers. Usage: peer_complexity.py VIDEO MODEL_FOLDER THREADS"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
import numpy as np
import torch
from driver import Floats, Pixels
from peer_torch import Dinov2, fastest_type

WINDOW = 10


def frame_each_second(video: str, threads: int) -> Iterator[av.VideoFrame]:
    with av.open(video) as container:
        stream = container.streams.best("video")
        stream.cctx.thread_type, stream.cctx.thread_count = "AUTO", threads
        start = (container.start_time or 0) / av.time_base
        second, shown = 0, None
        for frame in container.decode(stream):
            while frame.time - start > second + 1e-6:
                yield shown or frame
                second += 1
            shown = frame


def cropped(frame: av.VideoFrame) -> Pixels:
    width, height = (256 * side // min(frame.width, frame.height) for side in (frame.width, frame.height))
    left, top = (width - 224) // 2, (height - 224) // 2
    pixels = frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="BICUBIC")
    return pixels[top : top + 224, left : left + 224]


def complexity(vectors: Floats) -> float:
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    shares = []
    for i, unit in enumerate(units):
        near = np.array([j for j in range(max(i - WINDOW, 0), min(i + WINDOW + 1, len(units))) if j != i])
        shares.append(1 - np.average(units[near] @ unit, weights=np.exp(-abs(near - i) / (2 * WINDOW))))
    return 100 * float(np.mean(shares))


def main(video: str, folder: str, threads: str) -> None:
    torch.set_num_threads(int(threads))
    model = Dinov2(Path(folder), fastest_type())
    crops = map(cropped, frame_each_second(video, int(threads)))
    batches = iter(lambda: list(islice(crops, 32)), [])
    print(complexity(np.concatenate([model.embed(np.stack(batch)) for batch in batches])))


if __name__ == "__main__":
    main(*sys.argv[1:])
