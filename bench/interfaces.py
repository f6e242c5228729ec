"""Times each command through the command line, HTTP and Python, on a usual input and on ten times as much.

    PYTHONPATH=build/release/python build/test-tools/bin/python bench/interfaces.py VIDEO

VIDEO must last 330 s or more. Needs ffmpeg on PATH. The command line's time is a whole process. The server and the
Python engine are running and have their models loaded, as they would in use.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import vidask
from comparison import timed

PROGRAM = Path(vidask.__file__).parents[2] / "bin/vidask"
QUESTION = "What is shown at the start?"
COLUMNS = [{"name": "place", "question": "Where does it take place?"}, {"question": "Is it day?", "type": "yes/no"}]
USUAL_SECONDS = 30
# Each side is repeated, up to five times, until it has taken this long.
ENOUGH_SECONDS = 2

Work = Callable[[], object]


@dataclass
class Row:
    title: str
    command_line: Work
    http: Work | None = None
    python: Work | None = None


class Interfaces:
    """All three, on one store."""

    def __init__(self, folder: Path, model: str) -> None:
        self.folder, self.store = folder, folder / "store"
        self.settings: dict[str, Any] = {"model": model, "reply_cache": False}
        self.flags = ["--model", model, "--no-reply-cache"]
        self.engine = vidask.Engine(store=self.store)
        self.numbers = itertools.count()
        (folder / "runs").mkdir()
        command: list[Any] = [PROGRAM, "serve", "--store", self.store, "--runs", folder / "runs", "--port", "0"]
        self.server = subprocess.Popen([*command, "--json", *self.flags], stdout=subprocess.PIPE)
        assert self.server.stdout
        self.link = json.loads(self.server.stdout.readline())["link"]

    def run(self, *arguments: object) -> None:
        command = [PROGRAM, *arguments, "--json", "--store", self.store]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)

    def fetch(self, path: str, body: bytes | None = None) -> Any:
        with urllib.request.urlopen(f"{self.link}api/{path}", body) as reply:
            return json.load(reply) if "json" in reply.headers["Content-Type"] else reply.read()

    def post(self, path: str, **body: object) -> Any:
        return self.fetch(path, json.dumps(body).encode())

    def wait(self, job: str) -> None:
        while (state := self.fetch(f"jobs/{job}")["state"]) in ("queued", "running"):
            time.sleep(0.02)
        assert state == "done"

    def upload(self, video: Path) -> str:
        added = self.fetch("videos?name=video.mp4", video.read_bytes())
        self.wait(added["job"])
        return added["id"]

    def new_path(self, ending: str = "") -> Path:
        return self.folder / f"{next(self.numbers)}{ending}"

    def new_file(self, rows: list[Any]) -> Path:
        path = self.new_path(".jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def unseen(self, video: Path) -> Path:
        """More bytes at its end make it a video that the store has not seen."""
        copy = self.new_path(".mp4")
        copy.write_bytes(video.read_bytes() + os.urandom(7))
        return copy


def first_looks(at: Interfaces, video: Path, scale: int) -> Iterator[Row]:
    def new() -> Path:
        return at.unseen(video)

    def stills() -> None:
        for i in range(10 * scale):
            at.fetch(f"videos/{uploaded}/still?size=4096&at={3 * i + 1.5 + next(at.numbers) * 1e-6}")

    engine, settings = at.engine, at.settings
    uploaded = at.fetch("videos?name=video.mp4&index=false", new().read_bytes())["id"]
    yield Row(
        "`index`",
        lambda: at.run("index", new(), *at.flags),
        lambda: at.upload(new()),
        lambda: engine.index(new(), **settings),
    )
    yield Row(
        "`captions`", lambda: at.run("captions", new(), *at.flags), None, lambda: engine.captions(new(), **settings)
    )
    yield Row("`text`", lambda: at.run("text", new()), None, lambda: engine.screen_text(new()))
    yield Row("`transcribe`", lambda: at.run("transcribe", new()), None, lambda: engine.transcribe(new()))
    yield Row("`shots`", lambda: at.run("shots", new()), None, lambda: engine.shots(new()))
    yield Row("`complexity`", lambda: at.run("complexity", new()), None, lambda: engine.complexity(new()))
    yield Row(
        "`frames`, one in 3 s",
        lambda: at.run("frames", video, "--count", 10 * scale, "--out", at.new_path()),
        stills,
        lambda: vidask.frames(video, count=10 * scale),
    )


def once_indexed(at: Interfaces, video: Path) -> Iterator[Row]:
    engine, settings, columns = at.engine, at.settings, at.new_file(COLUMNS)
    uploaded = at.upload(video)
    yield Row(
        "`ask`",
        lambda: at.run("ask", video, QUESTION, *at.flags),
        lambda: at.post(f"videos/{uploaded}/ask", question=QUESTION),
        lambda: engine.ask(video, QUESTION, **settings),
    )
    yield Row(
        "`search`",
        lambda: at.run("search", "tree", video, *at.flags),
        lambda: at.fetch(f"search?q=tree&video={uploaded}"),
        lambda: engine.search("tree", video, **settings),
    )
    yield Row(
        "`table`, 2 questions",
        lambda: at.run("table", video, "--questions", columns, *at.flags),
        lambda: at.wait(at.post("tables", videos=[uploaded], questions=COLUMNS)["id"]),
        lambda: engine.table(video, columns, **settings),
    )
    yield Row(
        "`summarize`", lambda: at.run("summarize", video, *at.flags), None, lambda: engine.summarize(video, **settings)
    )
    exported = at.new_path()
    yield Row(
        "`export`",
        lambda: at.run("export", video, "--out", exported),
        None,
        lambda: engine.export_timelines(video, out=exported),
    )
    yield Row(
        "`import`",
        lambda: subprocess.run(
            [PROGRAM, "import", exported, "--store", at.new_path()], check=True, capture_output=True
        ),
        None,
        lambda: vidask.Engine(store=at.new_path()).import_timelines(exported),
    )
    yield Row("`list`", lambda: at.run("list"), lambda: at.fetch("videos"), engine.stored)


def benchmarks(at: Interfaces, video: Path, scale: int) -> Iterator[Row]:
    def question_file(count: int) -> Path:
        item = {"video": str(video), "options": ["A tree", "A car", "A boat", "A cup"], "answer": 0, "type": "finding"}
        return at.new_file([item | {"id": f"q{i}", "question": f"What is in picture {i}?"} for i in range(count)])

    engine, settings, few, many = at.engine, at.settings, question_file(2 * scale), question_file(500 * scale)
    yield Row(
        "`eval`, 2 questions",
        lambda: at.run("eval", few, "--out", at.new_path(), *at.flags),
        None,
        lambda: engine.evaluate(few, out=at.new_path(), **settings),
    )
    run, shards = at.folder / "runs" / str(scale), [at.new_path(), at.new_path()]
    guess = vidask.Model(lambda _: "A", identity="always A")
    for i, shard in enumerate(shards):
        engine.evaluate(many, out=shard, strategy="blind", llm=guess, shard=f"{i + 1}/2", reply_cache=False)
    vidask.merge(shards, out=run)
    [run_id] = [found["id"] for found in at.fetch("runs")["runs"] if found["name"] == run.name]
    yield Row("`score`, 500 questions", lambda: at.run("score", run), None, lambda: vidask.score(run))
    yield Row(
        "`report`", lambda: at.run("report", run), lambda: at.fetch(f"report?run={run_id}"), lambda: engine.report(run)
    )
    yield Row(
        "`merge`",
        lambda: at.run("merge", *shards, "--out", at.new_path()),
        None,
        lambda: vidask.merge(shards, out=at.new_path()),
    )

    def import_questions() -> None:
        at.run("curate", "collect", project := at.new_path(), video)
        at.run("curate", "import", project, question_file(100 * scale))

    yield Row("`curate collect` and `import`, 100 questions", import_questions)
    yield Row("`curate stats`, 500 questions", lambda: at.run("curate", "stats", many))
    yield Row("`curate export`", lambda: at.run("curate", "export", many, "--out", at.new_path()))


def median_seconds(work: Work | None) -> float | None:
    times: list[float] = []
    while work and len(times) < 5 and sum(times) < ENOUGH_SECONDS:
        times.append(timed(work))
    return statistics.median(times) if times else None


def measure(at: Interfaces, source: Path, scale: int) -> dict[str, list[float | None]]:
    video = at.new_path(".mp4")
    cut: list[Any] = ["-ss", "30", "-i", source, "-t", str(USUAL_SECONDS * scale), "-c", "copy", video]
    subprocess.run(["ffmpeg", "-v", "error", *cut], check=True)
    rows = itertools.chain(first_looks(at, video, scale), once_indexed(at, video), benchmarks(at, video, scale))
    return {row.title: [median_seconds(work) for work in (row.command_line, row.http, row.python)] for row in rows}


def warm_up(at: Interfaces, source: Path) -> None:
    video = at.new_path(".mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "20", "-i", str(source), "-t", "2", str(video)], check=True)
    at.engine.ask(at.unseen(video), QUESTION, **at.settings)
    at.post(f"videos/{at.upload(video)}/ask", question=QUESTION)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--model", default="smolvlm2-500m")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        at = Interfaces(Path(folder), given.model)
        try:
            warm_up(at, given.video)
            usual, large = (measure(at, given.video, scale) for scale in (1, 10))
        finally:
            at.server.terminate()
            at.server.wait()
    print("| Seconds: usual, ten times | Command line | HTTP | Python |\n|---|---|---|---|")
    for title, times in usual.items():
        cells = [f"{small:.3f}, {big:.3f}" if small else "" for small, big in zip(times, large[title], strict=True)]
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
