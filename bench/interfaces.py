"""Times each command through the command line, HTTP and Python, on a usual input and on ten times as much.

    PYTHONPATH=build/release/python build/test-tools/bin/python bench/interfaces.py VIDEO

VIDEO must last 330 s or more. Needs ffmpeg on PATH. The command line's time is a whole process. The server and the
Python engine are running and have their models loaded, as they would in use. `--group curation --rows "draft|review"`
times two rows alone.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import vidask
from comparison import timed
from interface_parts import PROGRAM, USUAL_SECONDS, Interfaces, Row, Work
from scripted_rows import curation, upkeep

QUESTION = "What is shown at the start?"
COLUMNS = [{"name": "place", "question": "Where does it take place?"}, {"question": "Is it day?", "type": "yes/no"}]
# Each side is repeated, up to five times, until it has taken this long.
ENOUGH_SECONDS = 2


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


def once_indexed(at: Interfaces, video: Path, _scale: int) -> Iterator[Row]:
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
    engine.export_timelines(video, out=(exported := at.new_path()))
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


WITH_REAL_MODELS = {"first-looks": first_looks, "once-indexed": once_indexed, "benchmarks": benchmarks}
GROUPS = WITH_REAL_MODELS | {"curation": curation, "upkeep": upkeep}


def median_seconds(row: Row, work: Work | None) -> float | None:
    times: list[float] = []
    while work and len(times) < (1 if row.is_step else 5) and sum(times) < ENOUGH_SECONDS:
        if row.prepare:
            row.prepare()
        times.append(timed(work))
    return statistics.median(times) if times else None


def measure(at: Interfaces, source: Path, scale: int, groups: list[str], wanted: str) -> dict[str, list[float | None]]:
    video = at.part(source, 30, USUAL_SECONDS * scale)
    times = {
        row.title: [median_seconds(row, work) for work in (row.command_line, row.http, row.python)]
        for group in groups
        for row in GROUPS[group](at, video, scale)
        if row.is_step or re.search(wanted, row.title)
    }
    return {title: cells for title, cells in times.items() if re.search(wanted, title)}


def warm_up(at: Interfaces, source: Path) -> None:
    video = at.new_path(".mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "20", "-i", str(source), "-t", "2", str(video)], check=True)
    at.engine.ask(at.unseen(video), QUESTION, **at.settings)
    at.post(f"videos/{at.upload(video)}/ask", question=QUESTION)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--model", default="smolvlm2-500m")
    parser.add_argument("--group", action="append", choices=GROUPS, help="only this group of rows; may be repeated")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only the rows with this in their titles")
    given = parser.parse_args()
    probe = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", f"file:{given.video}"]
    if float(subprocess.run(probe, stdout=subprocess.PIPE, check=False).stdout or 0) < 11 * USUAL_SECONDS:
        parser.error(f"name a video of {11 * USUAL_SECONDS} s or more")
    groups = given.group or list(GROUPS)
    with tempfile.TemporaryDirectory() as folder, Interfaces(Path(folder), given.model) as at:
        if WITH_REAL_MODELS.keys() & groups:
            warm_up(at, given.video)
        usual, large = (measure(at, given.video, scale, groups, given.rows) for scale in (1, 10))
    print("| Seconds: usual, ten times | Command line | HTTP | Python |\n|---|---|---|---|")
    for title, times in usual.items():
        cells = [f"{small:.3f}, {big:.3f}" if small else "" for small, big in zip(times, large[title], strict=True)]
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
