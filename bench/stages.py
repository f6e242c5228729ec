"""Times each stage of the default models, and gives its share of what this machine's arithmetic or memory can do."""

import argparse
import os
import statistics
from collections.abc import Callable
from pathlib import Path

from driver import Chat, Driver
from frames import centre_cropped, find_videos, spread_frames, stretched

MODEL = "smolvlm2-500m"
LAYER_WEIGHTS = 32 * 960 * (1600 + 960 + 3 * 2560)
HEAD_WEIGHTS = 960 * 49280


def encoder_operations(rows: int, width: int, patch_values: int) -> float:
    """Of 12 blocks, counting a multiplication and an addition as two."""
    return 2 * rows * width * (12 * (12 * width + 2 * rows) + patch_values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--isa", help="a value of ONEDNN_MAX_CPU_ISA, such as AVX2")
    arguments = parser.parse_args()
    frames = spread_frames(find_videos(arguments.videos), 32)
    large, small = stretched(frames[:4]), centre_cropped(frames)

    with Driver(arguments.threads, "fast", arguments.isa) as driver:
        stages: list[tuple[str, float, float, str]] = []
        limits = []

        def report(stage: str, work: float, unit: str, measure: Callable[[int], float]) -> None:
            seconds = statistics.median([measure(turn) for turn in range(6)][1:])
            stages.append((stage, seconds, work / seconds, unit))
            limits.append(driver.limits())

        def seconds_for(text: str, length: int = 1, count: int = 1) -> float:
            return driver.chat(MODEL, large[:0], [{"parts": [text], "length": length}] * count).seconds

        def step_seconds(count: int, steps: int) -> float:
            return (seconds_for("7" * 80, steps + 1, count) - seconds_for("7" * 80, 1, count)) / steps

        pictures: list[Chat] = [{"parts": [i], "length": 1} for i in range(len(large))]
        report(
            "SigLIP, a frame",
            encoder_operations(1024, 768, 768) + 2 * 64 * 12288 * 960,
            "GOP/s",
            lambda _: driver.chat(MODEL, large, pictures).details["encoding_seconds"] / len(large),
        )
        report(
            "DINOv2, a frame",
            encoder_operations(257, 384, 588),
            "GOP/s",
            lambda _: driver.embed_frames("dinov2-small", small).seconds / len(small),
        )
        # Each digit is a token, and a new digit each turn leaves nothing to reuse.
        attention = 2 * 32 * 960 * 1200**2
        report(
            "A prompt of 1,200 tokens", 2400 * LAYER_WEIGHTS + attention, "GOP/s", lambda t: seconds_for(f"{t}" * 1191)
        )
        report("A token for 48 captions", 96 * (LAYER_WEIGHTS + HEAD_WEIGHTS), "GOP/s", lambda _: step_seconds(48, 24))
        report("A token for one answer", LAYER_WEIGHTS + HEAD_WEIGHTS, "GB/s", lambda _: step_seconds(1, 48))

    # The best seen, since a limit measured in a slow spell would flatter every stage.
    peaks = {
        "GOP/s": max(limit["operations_per_second"] for limit in limits),
        "GB/s": max(limit["bytes_per_second"] for limit in limits),
    }
    print(f"Limits: {peaks['GOP/s'] / 1e9:.0f} GOP/s in 8 bits, {peaks['GB/s'] / 1e9:.0f} GB/s from memory\n")
    print("| Stage | Time | Rate | Share of the limit |\n|---|---|---|---|")
    for stage, seconds, rate, unit in stages:
        print(f"| {stage} | {seconds * 1e3:.1f} ms | {rate / 1e9:.0f} {unit} | {rate / peaks[unit]:.0%} |")


if __name__ == "__main__":
    main()
