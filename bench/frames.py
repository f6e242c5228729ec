"""Real frames, prepared as the models' own processors prepare them."""

from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np
from driver import Pixels
from PIL import Image

VIDEO_SUFFIXES = {".mp4", ".mkv", ".mov", ".webm", ".avi"}


def find_videos(paths: Sequence[Path]) -> list[Path]:
    found = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file for file in found if file.suffix.lower() in VIDEO_SUFFIXES]


def duration_of(video: Path) -> float:
    with av.open(str(video)) as container:
        return float(container.duration / av.time_base)


def frame_at(video: Path, time: float) -> Image.Image:
    with av.open(str(video)) as container:
        container.seek(int(time * av.time_base))
        for frame in container.decode(video=0):
            if frame.time >= time:
                break
        return frame.to_image()


def spread_frames(videos: Sequence[Path], count: int) -> list[Image.Image]:
    """The videos take turns, and each one's frames are evenly spaced."""
    each = -(-count // len(videos))
    turns = [(videos[i % len(videos)], (i // len(videos) + 0.5) / each) for i in range(count)]
    return [frame_at(video, share * duration_of(video)) for video, share in turns]


def stretched(frames: Sequence[Image.Image], side: int = 512) -> Pixels:
    return np.stack([np.asarray(frame.resize((side, side), Image.Resampling.LANCZOS)) for frame in frames])


def centre_cropped(frames: Sequence[Image.Image], short_side: int = 256, side: int = 224) -> Pixels:
    def crop(frame: Image.Image) -> Pixels:
        width, height = (short_side * length // min(frame.size) for length in frame.size)
        left, top = (width - side) // 2, (height - side) // 2
        scaled = frame.resize((width, height), Image.Resampling.BICUBIC)
        return np.asarray(scaled.crop((left, top, left + side, top + side)))

    return np.stack([crop(frame) for frame in frames])
