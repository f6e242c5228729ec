"""What the driver spends on each video, apart from storing real timelines, which bench/scaling.py measures.

scripts/ray-cluster/run build/release -s scripts/ray-cluster/driver_cost.py
"""

import pickle
import time
import tracemalloc
from pathlib import Path

import vidask
from support.videos import H264, ffmpeg
from test_ray_cluster import QUICK, nodes  # noqa: F401
from vidask.ray import Cluster

COUNT = 400


def test_driver_cost(nodes: object, tmp_path: Path) -> None:  # noqa: F811
    ffmpeg("-f", "lavfi", "-i", "color=red:s=64x64:r=1:d=32", *H264, tmp_path / "0.mp4")
    for number in range(1, COUNT):
        (tmp_path / f"{number}.mp4").write_bytes((tmp_path / "0.mp4").read_bytes() + b"\0\0\0\x08free" * number)
    cluster = Cluster(store=tmp_path / "store")
    captioner = vidask.Model(lambda _: "A red wall.", identity="red")
    cluster.index(tmp_path / "0.mp4", captioner=captioner, **QUICK)
    for name in ("first run", "run again"):
        start = time.process_time()
        result = cluster.index(tmp_path, captioner=captioner, **QUICK)
        print(f"\n{name}: {1000 * (time.process_time() - start) / COUNT:.2f} ms of the driver's CPU a video")
        assert [video.status for video in result.videos] == ["ok"] * COUNT
    tracemalloc.start()
    result = pickle.loads(pickle.dumps(result))
    print(f"results: {tracemalloc.get_traced_memory()[0] / COUNT / 1000:.1f} kB a video")
