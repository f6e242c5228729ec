"""Kills index, eval and curate at random moments, and checks what each kill leaves and how the job ends."""

import argparse
import collections
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support import workloads
from support.loopback import CountingModel
from support.program import PROGRAM, run
from support.videos import ffmpeg, make_scenes

CONCURRENCY = 2
# As many wait for their turn, or to be saved, as are being sent.
IN_FLIGHT = 2 * CONCURRENCY


@dataclass
class Job:
    """Each function takes the folder that holds the store, and the run or project."""

    steps: Callable[[Path], list[list[object]]]
    finished: Callable[[Path], set[object]]  # What must outlive a kill, beside the store's work.
    result: Callable[[Path], set[object]]


def make_talks(folder: Path) -> Path:
    """Videos with cuts, speech and words on screen."""
    speech = Path(__file__).parents[2] / "tests/speech"
    for name, words in ("train", ["red", "SALE", "●"]), ("watch", ["■", "OPEN"]):
        scenes = [(ground, "white", text) for ground, text in zip(["navy", "maroon", "green"], words, strict=False)]
        silent = make_scenes(folder.parent / "silent.mp4", scenes)
        folder.mkdir(exist_ok=True)
        streams = ["-map", "0:v", "-map", "1:a", "-c", "copy"]
        ffmpeg("-i", silent, "-i", speech / f"{name}.opus", *streams, folder / f"{name}.mkv")
    return folder


def jobs(scratch: Path, model: CountingModel) -> dict[str, Job]:
    talks, footage = make_talks(scratch / "talks"), workloads.make_footage(scratch / "footage")
    local = ["--model", "smolvlm-256m", "--transcriber", "whisper-tiny"]
    remote = [*model.options(), "--concurrency", CONCURRENCY]
    return {
        "index": Job(lambda home: workloads.index_steps(talks, home, local), lambda _: set(), lambda _: set()),
        "eval": Job(
            lambda home: workloads.eval_steps(footage, home, home / "run", remote),
            lambda home: workloads.answers(home / "run"),
            lambda home: workloads.untimed(workloads.answers(home / "run")),
        ),
        "curate": Job(
            lambda home: workloads.curate_steps(footage, home, home / "project", model.options(), CONCURRENCY),
            lambda home: workloads.project_work(home / "project"),
            lambda home: workloads.project_state(home / "project") | workloads.project_work(home / "project"),
        ),
    }


def is_killed(command: list[object], seconds: float) -> bool:
    with subprocess.Popen([PROGRAM, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            _, message = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            _, message = process.communicate()
    assert process.returncode in (0, -9), message.decode()
    return process.returncode != 0


class Trial:
    """One job, run quietly once and then with kills as often as is asked."""

    def __init__(self, job: Job, home: Path, model: CountingModel) -> None:
        self.job, self.home, self.model = job, home, model
        self.counts: collections.Counter[str] = collections.Counter()
        self.seconds = []
        self.start()
        for command in job.steps(home):
            start = time.monotonic()
            run(*command)
            self.seconds.append(time.monotonic() - start)
        self.expected = self.outcome()
        self.requests = collections.Counter(model.requests)

    def start(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        self.model.requests.clear()

    def finished(self) -> set[object]:
        return workloads.stored_work(self.home) | self.job.finished(self.home)

    def outcome(self) -> set[object]:
        # A file has a temporary name for the instant before it takes its own.
        files = {name for name in workloads.files_in(self.home) if not re.search(r"^locks/|\.tmp$", name)}
        return workloads.stored_work(self.home) | self.job.result(self.home) | files

    def disturb(self, lots: random.Random, most_kills: int) -> None:
        self.start()
        kept: set[object] = set()
        kills, is_watched = 0, False
        for step, command in enumerate(self.job.steps(self.home)):
            # The longest wait follows the machine's speed, so that a step is killed a few times and then ends.
            while kills < most_kills and is_killed(command, lots.uniform(0, self.seconds[step])):
                kills += 1
                self.seconds[step] *= 1.1
                now = self.finished()
                assert now >= kept, f"a kill lost {kept - now}"
                self.counts["kills after new work"] += now != kept
                kept = now
                if not is_watched and workloads.stored_work(self.home):
                    workloads.watch_for_repeats(self.home)
                    is_watched = True
            self.seconds[step] *= 0.7
            if kills == most_kills:
                run(*command)
        assert self.finished() >= kept, f"finishing lost {kept - self.finished()}"
        assert self.outcome() == self.expected, f"the result differs in {self.outcome() ^ self.expected}"
        repeats = workloads.repeats_in(self.home) if is_watched else []
        assert repeats == [], f"stored work was done again: {repeats}"
        again = collections.Counter(self.model.requests) - self.requests
        assert set(again) <= set(self.requests), "a request was sent that a quiet run does not send"
        assert again.total() <= IN_FLIGHT * kills, f"{again.total()} requests were sent again after {kills} kills"
        self.counts.update({"jobs": 1, "kills": kills, "requests": self.requests.total(), "sent again": again.total()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=70, help="of each command")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=["index", "eval", "curate"])
    given = parser.parse_args()
    lots = random.Random(given.seed)
    with tempfile.TemporaryDirectory() as scratch, CountingModel() as model:
        model.reply_seconds = 0.01
        for name, job in jobs(Path(scratch), model).items():
            if given.only not in (None, name):
                continue
            Trial(job, Path(scratch, name), model)  # Downloads and packing must not count as the job's time.
            trial = Trial(job, Path(scratch, name), model)
            while trial.counts["kills"] < given.kills:
                trial.disturb(lots, given.kills - trial.counts["kills"])
            print(f"{name}: {dict(sorted(trial.counts.items()))}", flush=True)


if __name__ == "__main__":
    main()
