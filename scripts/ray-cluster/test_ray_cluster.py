"""Start it with ./run, which gives it a network of its own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
import ray
import scripted_models
import timeline_format
import vidask
from support.videos import H264, ffmpeg, make_scenes
from vidask._ray_pool import devices_of, longest_first
from vidask.ray import Cluster

ADDRESS = "127.0.0.1:6399"
SHADES = range(1, 9)
CLIP = Path(__file__).parents[2] / "tests/local_models/tiny/clip"
QUICK: dict[str, Any] = {"frame_encoder": str(CLIP), "speech": "off", "screen_text": False}
LOAD = {"captioner": scripted_models.captioner, "llm": scripted_models.llm}

pytestmark = pytest.mark.filterwarnings("ignore::vidask.VidaskWarning")


def until(driver: "subprocess.Popen[str]", condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert driver.poll() is None, driver.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Nodes:
    """Each claims one CPU and one GPU. Ray only counts the latter."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: list[str] = []

    def add(self, name: str) -> None:
        role = [f"--address={ADDRESS}"]
        if not self.names:
            role = ["--head", "--port=6399", "--include-dashboard=false", f"--temp-dir={self.folder}/ray"]
        port = 20000 + 1000 * len(self.names)
        ports = [
            f"--min-worker-port={port}",
            f"--max-worker-port={port + 900}",
            f"--dashboard-agent-listen-port={port + 901}",
        ]
        sizes = ["--num-cpus=1", "--num-gpus=1", "--object-store-memory=100000000", f'--resources={{"{name}": 1}}']
        command = [f"{sys.prefix}/bin/ray", "start", "--node-ip-address=127.0.0.1", *role, *ports, *sizes]
        subprocess.run(command, env=os.environ | {"NODE": name}, check=True, stdout=subprocess.DEVNULL)
        self.names.append(name)

    def kill(self, name: str) -> None:
        """All of its processes at once, as when its machine is lost."""
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"NODE={name}".encode() in (process / "environ").read_bytes().split(b"\0"):
                    os.kill(int(process.name), signal.SIGKILL)
            except OSError:
                continue


@pytest.fixture(scope="module")
def nodes() -> Iterator[Nodes]:
    assert os.getpid() == 1 and [name for _, name in socket.if_nameindex()] == ["lo"], __doc__
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(RAY_ADDRESS=ADDRESS, NOTES=f"{folder}/notes", TMPDIR=folder, HF_HUB_OFFLINE="1")
        started = Nodes(Path(folder))
        started.add("head")
        started.add("second")
        yield started
        ray.shutdown()


@pytest.fixture
def notes(nodes: Nodes) -> Path:
    folder = nodes.folder / "notes"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def videos(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Walls, each of its own shade and as many seconds long, and a broken file. One has a name that is not text."""
    folder = tmp_path_factory.mktemp("videos")
    for shade in SHADES:
        ffmpeg(
            "-f", "lavfi", "-i", f"color=0x{20 * shade:02x}8080:s=64x64:r=5:d={shade}", *H264, folder / f"{shade}.mp4"
        )
    (folder / "broken.mp4").write_text("not a video")
    shutil.copy(folder / "broken.mp4", folder / os.fsdecode(b"=\xff.mp4"))
    rows = [
        {"id": f"{shade}{side}", "video": f"{shade}.mp4", "question": f"Is wall {shade} {side}?", "answer": 0}
        for side in ("left", "right")
        for shade in [*SHADES, "absent", "broken"]
    ]
    (folder / "questions.jsonl").write_text(
        "".join(json.dumps(row | {"options": ["yes", "no"]}) + "\n" for row in rows)
    )
    return folder


def lines(file: Path) -> list[str]:
    return file.read_text().splitlines() if file.exists() else []


def timeless(value: Any, *more: str) -> Any:
    if isinstance(value, dict):
        return {
            name: timeless(each, *more) for name, each in value.items() if name not in ("timings", "seconds", *more)
        }
    return [timeless(each, *more) for each in value] if isinstance(value, list) else value


def content(store: Path) -> list[dict[str, Any]]:
    with vidask.Engine(store=store) as engine:
        engine.export_timelines(out=store / "all")
    return sorted(timeline_format.read(store / "all"), key=lambda video: video["hash"])


def start_command(*arguments: object) -> "subprocess.Popen[str]":
    command = [sys.executable, "-m", "vidask._ray_command", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def quick_options(store: Path) -> list[object]:
    models = ["--load", "captioner=scripted_models:captioner", "--frame-encoder", CLIP]
    return [*models, "--speech", "off", "--no-screen-text", "--store", store, "--json"]


def index_alone(videos: Path, store: Path) -> Any:
    with vidask.Engine(store=store) as engine:
        return engine.index(videos, captioner=scripted_models.captioner(), **QUICK)


def test_devices_and_batches() -> None:
    machines = [
        {"NodeID": "a", "Alive": True, "Resources": {"CPU": 16.0, "GPU": 4.0}},
        {"NodeID": "b", "Alive": True, "Resources": {"CPU": 6.0}},
        {"NodeID": "head", "Alive": True, "Resources": {}},
        {"NodeID": "dead", "Alive": False, "Resources": {"CPU": 8.0}},
    ]
    for gpus, threads, expected in [(0, 0, "a16 b6"), (0, 8, "a8 a8 b6"), (1, 0, "a4 a4 a4 a4"), (2, 2, "a2 a2")]:
        assert " ".join(f"{each.node}{each.cpus}" for each in devices_of(machines, gpus, threads)) == expected
    assert longest_first({"c": 30, "a": 900, "d": 0, "b": 100}, 1, 120) == [["a"], ["b"], ["c", "d"]]


def test_the_default_models_give_what_one_machine_does(notes: Path, tmp_path: Path) -> None:
    make_scenes(tmp_path / "videos" / "long.mp4")
    make_scenes(tmp_path / "videos" / "short.mp4", [("black", "green", "OK")])
    cluster = Cluster(store=tmp_path / "cluster")
    with vidask.Engine(store=tmp_path / "alone") as alone:
        assert timeless(cluster.index(tmp_path / "videos")) == timeless(alone.index(tmp_path / "videos"))
        spread, single = (side.complexity(tmp_path / "videos", window=[2, 10]) for side in (cluster, alone))
        assert (spread, spread.to_csv()) == (single, single.to_csv())
        assert content(tmp_path / "cluster") == content(tmp_path / "alone")
        with vidask.Engine(store=tmp_path / "cluster") as joined:
            assert joined.search("a red circle") == alone.search("a red circle")
    assert not list(notes.parent.glob("vidask-worker-*"))


def test_a_killed_worker_loses_nothing_and_counts_nothing_twice(notes: Path, videos: Path, tmp_path: Path) -> None:
    (notes / "wait at 5").touch()
    driver = start_command("index", videos, "--gpus", 1, *quick_options(tmp_path / "cluster"))
    until(driver, lambda: lines(notes / "waiting") and len(lines(notes / "loads")) == 2)
    assert sorted(lines(notes / "loads")) == ["head 0", "second 0"]
    os.kill(int(lines(notes / "waiting")[0].split()[0]), signal.SIGKILL)
    output, told = driver.communicate()

    assert driver.returncode == 3 and "died, and its work is dealt again" in told
    assert lines(notes / "requests")[0] in ("8", "7")
    assert sorted(map(int, lines(notes / "requests"))) == list(SHADES)
    assert len(lines(notes / "loads")) <= 3
    assert timeless(json.loads(output)) == timeless(index_alone(videos, tmp_path / "alone"))
    assert content(tmp_path / "cluster") == content(tmp_path / "alone")


def test_a_killed_driver_resumes(notes: Path, videos: Path, tmp_path: Path) -> None:
    for shade in (4, 3):
        (notes / f"wait at {shade}").touch()
    driver = start_command("index", videos, *quick_options(tmp_path / "cluster"))
    until(driver, lambda: len(lines(notes / "waiting")) == 2 and len(content(tmp_path / "cluster")) == 4)
    driver.kill()
    driver.wait()

    result = Cluster(store=tmp_path / "cluster", load={"captioner": scripted_models.captioner}).index(videos, **QUICK)
    assert sorted(map(int, lines(notes / "requests"))) == list(SHADES)
    assert timeless(result, "usage") == timeless(index_alone(videos, tmp_path / "alone"), "usage")
    assert content(tmp_path / "cluster") == content(tmp_path / "alone")


def test_a_video_that_kills_every_worker_fails_alone(notes: Path, videos: Path, tmp_path: Path) -> None:
    (notes / "die at 2").touch()
    settings = {"strategy": "standard", "out": tmp_path / "run", **QUICK}
    cluster = Cluster(store=tmp_path / "store", load=LOAD)
    assert cluster.evaluate(videos / "questions.jsonl", **settings).unanswered == 6
    records = [json.loads(line) for line in lines(tmp_path / "run" / "answers.jsonl")]
    assert [record["id"] for record in records if "in turn died" in record["problem"]] == ["2left", "2right"]

    (notes / "die at 2").unlink()
    (notes / "requests").unlink()
    resumed = cluster.evaluate(videos / "questions.jsonl", **settings)
    assert (resumed.kept, resumed.unanswered) == (14, 4)
    assert lines(notes / "requests") == ["2", "question 2", "question 2"]
    with pytest.raises(vidask.UsageError, match="made in another way"):
        cluster.evaluate(videos / "questions.jsonl", seed=9, **settings)


def test_a_model_needs_an_identity(notes: Path, videos: Path, tmp_path: Path) -> None:
    with pytest.raises(vidask.UsageError, match="with an identity"):
        Cluster(store=tmp_path).index(videos, captioner=scripted_models.caption)


def test_a_sweep_outlives_a_node_and_takes_on_a_new_one(
    notes: Path, nodes: Nodes, videos: Path, tmp_path: Path
) -> None:
    for shade in (4, 3):
        (notes / f"wait at question {shade}").touch()
    options = ["--load", "llm=scripted_models:llm", "--strategy", "standard", "--seed", "1,2", "--shuffle-options"]
    driver = start_command(
        "eval", videos / "questions.jsonl", "--out", tmp_path / "spread", *options, *quick_options(tmp_path / "cluster")
    )
    until(driver, lambda: len(lines(notes / "waiting")) == 2)
    # The head's worker stays stuck until the new node has done all the rest.
    nodes.kill("second")
    nodes.add("third")
    until(driver, lambda: "question 1" in lines(notes / "requests"))
    os.kill(next(int(line.split()[0]) for line in lines(notes / "waiting") if line.endswith("head")), signal.SIGKILL)
    output, told = driver.communicate()
    assert driver.returncode == 3, told

    with vidask.Engine(store=tmp_path / "store") as engine:
        models: dict[str, Any] = {role: load() for role, load in LOAD.items()}
        settings = {"strategy": "standard", "seed": [1, 2], "shuffle_options": True, **QUICK, **models}
        alone = engine.evaluate(videos / "questions.jsonl", out=tmp_path / "alone", **settings)
    assert timeless(json.loads(output), "folder") == timeless(alone, "folder")
    for run in ("seed=1", "seed=2"):
        spread, single = (
            map(json.loads, lines(tmp_path / side / run / "answers.jsonl")) for side in ("spread", "alone")
        )
        assert timeless(list(spread)) == timeless(list(single))
    assert content(tmp_path / "cluster") == content(tmp_path / "store")
