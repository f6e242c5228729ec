"""What one video costs to compute, to store and to import, for sizing a corpus. Times are CPU seconds, user and system.

python bench/scaling.py build/release/bin/vidask VIDEO_OR_FOLDER...   (needs the package xxhash)
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "sharing"))
import timeline_format


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    result: Any


def cost_of(program: str, *arguments: object) -> Cost:
    command = [program, *map(str, arguments), "--threads", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.loads(output))


def size_of(store: Path) -> int:
    return sum(file.stat().st_size for file in store.glob("timelines.sqlite*"))


def copies(videos: list[dict[str, Any]], count: int) -> Iterator[bytes]:
    """The same timelines, each as that of another content at another path."""
    bodies = [
        timeline_format.encode(video | {"files": [{"path": b"/" + video["hash"], "stamp": b""}]}) for video in videos
    ]
    for number in range(count):
        own = number % len(videos)
        yield bodies[own].replace(
            videos[own]["hash"], b"%032x" % (number * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128)
        )


def measure_import(program: str, videos: list[dict[str, Any]], count: int, folder: Path) -> None:
    store, file = folder / f"store-{count}", timeline_format.write(folder / "many", copies(videos, count))
    for name, arguments in [
        ("import", ["import", file]),
        ("import again", ["import", file]),
        ("export", ["export", "--out", file]),
        ("first search", ["search", "a car"]),
    ]:
        cost = cost_of(program, *arguments, "--store", store)
        print(f"{count} videos, {name}: {1000 * cost.seconds / count:.2f} ms a video, peak {cost.peak_mb:.0f} MB")
    print(f"{count} videos, store: {size_of(store) / count / 1000:.0f} kB a video")


def main(program: str, paths: list[str], folder: Path) -> None:
    measuring = cost_of(program, "complexity", *paths, "--store", folder / "measured")
    indexing = cost_of(program, "index", *paths, "--store", folder / "indexed")
    lengths = [video["duration"] for video in indexing.result["videos"]]
    captions = sum(video["captions"] for video in indexing.result["videos"])
    print(f"{len(lengths)} videos of {sum(lengths) / len(lengths):.1f} s on average, {captions} captions in all")
    for name, cost in [("complexity", measuring), ("index", indexing)]:
        print(f"{name}: {cost.seconds / len(lengths):.2f} s a video, peak {cost.peak_mb:.0f} MB")
    for name, store, options in [
        ("complexity", "measured", []),
        ("index, with images", "indexed", ["--images"]),
        ("index", "indexed", []),
    ]:
        exported = cost_of(program, "export", "--out", folder / "few", "--store", folder / store, *options).result
        print(f"file of {name}: {exported['bytes'] / len(lengths) / 1000:.0f} kB a video")
    for count in (500, 5000):
        measure_import(program, timeline_format.read(folder / "few"), count, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], Path(scratch))
