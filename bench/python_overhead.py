"""Times the same work through the command line and through Python. The target is under 5% more in Python.

PYTHONPATH=build/release/python build/test-tools/bin/python bench/python_overhead.py VIDEO
"""

import argparse
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import vidask
from comparison import medians
from interface_parts import PROGRAM

TARGET = 5
QUESTION = "What is shown at the start?"


@dataclass
class Work:
    title: str
    command: str
    call: str
    arguments: list[str]
    keywords: dict[str, Any] = field(default_factory=dict)
    store: Path | None = None  # To start from.


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure(work: Work, given: argparse.Namespace, scratch: Path) -> dict[str, float]:
    """Each side starts with no model loaded, and with a new copy of the store."""
    store, run = scratch / "store", scratch / "run"
    settings: dict[str, Any] = {"store": str(store), "threads": given.threads}
    clock = cpu_seconds if given.cpu else time.perf_counter
    keywords = work.keywords | ({"out": str(run)} if work.command == "eval" else {})
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in (settings | keywords).items()]
    code = f"import vidask; vidask.Engine(**{settings!r}).{work.call}(*{work.arguments!r}, **{keywords!r})"

    def in_this_process() -> None:
        with vidask.Engine(**settings) as engine:
            getattr(engine, work.call)(*work.arguments, **keywords)

    def afresh(command: list[Any] | None) -> float:
        for folder in store, run:
            shutil.rmtree(folder, ignore_errors=True)
        if work.store:
            shutil.copytree(work.store, store)
        start = clock()
        if command:
            subprocess.run(command, check=True, capture_output=True)
        else:
            in_this_process()
        return clock() - start

    sides = {
        "program": lambda: afresh([PROGRAM, work.command, *work.arguments, *flags, "--json"]),
        "call": lambda: afresh(None),
        "script": lambda: afresh([sys.executable, "-c", code]),
    }
    return medians(sides, given.rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--model", default="smolvlm2-500m")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is not quiet")
    given = parser.parse_args()
    video, model = str(given.video.resolve()), {"model": given.model}

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        indexed, questions = scratch / "indexed", scratch / "questions.jsonl"
        with vidask.Engine(store=indexed, threads=given.threads) as engine:
            engine.index(video, model=given.model)
        row = {"video": video, "options": ["A person", "A thing"], "answer": 0}
        rows = [row | {"id": when, "question": f"What is shown {when}?"} for when in ("first", "midway", "last")]
        questions.write_text("".join(json.dumps(each) + "\n" for each in rows))
        works = [
            Work("index", "index", "index", [video], model),
            Work("ask, once indexed", "ask", "ask", [video, QUESTION], model, indexed),
            Work("complexity", "complexity", "complexity", [video]),
            Work("eval of 3 questions", "eval", "evaluate", [str(questions)], model, indexed),
        ]
        print("| Work | Program | A call | A script, with Python's start |\n|---|---|---|---|")
        worst = -100.0
        for work in works:
            seconds = measure(work, given, scratch)
            more = {side: 100 * (seconds[side] / seconds["program"] - 1) for side in ("call", "script")}
            worst = max(worst, more["call"])
            cells = " | ".join(f"{seconds[side]:.2f} s ({more[side]:+.1f}%)" for side in more)
            print(f"| {work.title} | {seconds['program']:.2f} s | {cells} |", flush=True)
    sys.exit(worst >= TARGET)


if __name__ == "__main__":
    main()
