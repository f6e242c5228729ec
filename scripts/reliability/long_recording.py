"""Indexes a long recording quietly, then again with a disk that fills halfway and a machine that keeps sleeping."""

import argparse
import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from support.disks import Disk, can_mount
from support.loopback import CountingModel
from support.program import PROGRAM, json_of
from support.videos import H264, ffmpeg
from support.workloads import attempt, stored_work

TIMEOUT = 3


def make_recording(file: Path, hours: float) -> Path:
    """A frame a second, a new picture every two minutes, and a spoken sentence every twenty."""
    speech, sound = Path(__file__).parents[2] / "tests/speech/train.opus", file.with_suffix(".flac")
    ffmpeg("-i", speech, "-af", "apad=whole_dur=1200", "-ar", 16000, sound)
    picture = "color=gray:s=16x10:r=1/120,noise=c0s=100:c0f=t+u,scale=160:100,fps=1"
    ffmpeg("-stream_loop", -1, "-i", sound, "-filter_complex", picture, "-t", hours * 3600, *H264, "-c:a", "copy", file)
    return file


def run_with_naps(command: list[object], model: CountingModel, awake_seconds: float) -> int:
    """Each nap outlasts the timeout, and the model's connections break during it. Gives their number."""
    naps = 0
    with subprocess.Popen([PROGRAM, *map(str, command)], stdout=subprocess.DEVNULL) as process:
        while True:
            time.sleep(awake_seconds)
            if process.poll() is not None:
                assert process.returncode == 0
                return naps
            with model.unreachable():
                time.sleep(0.1)
                process.send_signal(signal.SIGSTOP)
                time.sleep(TIMEOUT + 1)
            process.send_signal(signal.SIGCONT)
            naps += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10)
    hours = parser.parse_args().hours
    assert can_mount(), "mounting a small disk needs root, or user namespaces"
    with tempfile.TemporaryDirectory() as name, CountingModel() as model, Disk(Path(name, "disk")) as disk:
        quiet, recording = Path(name, "quiet"), make_recording(Path(name, "recording.mkv"), hours)
        options = [*model.options(), "--transcriber", "whisper-tiny", "--timeout", TIMEOUT, "--threads", 1, "--store"]
        start = time.monotonic()
        [video] = json_of("index", recording, *options, quiet)["videos"]
        seconds, needed = time.monotonic() - start, len(model.requests)
        print(f"quiet: {video['captions']} captions, {video['speech_segments']} lines, {needed} requests", flush=True)
        print(f"  seconds: {json.dumps(video['timings'])}")

        command = ["index", recording, *options, disk.folder]
        disk.leave_free((quiet / "timelines.sqlite").stat().st_size // 2 + 4_200_000)  # And the log's 1,000 pages.
        done = attempt(command)
        kept = stored_work(disk.folder)
        assert done.returncode == 1 and "disk that is full" in done.stderr, done.stderr
        print(f"full disk: {sum(row[0] == 'captions' for row in kept)} captions kept", flush=True)
        print(f"  {done.stderr.splitlines()[-1]}")

        disk.leave_free(400_000_000)
        naps = run_with_naps(command, model, max(2, seconds / 20))
        assert kept <= stored_work(disk.folder)
        assert stored_work(disk.folder) == stored_work(quiet), stored_work(disk.folder) ^ stored_work(quiet)
        print(f"after {naps} naps: the same timeline; {len(model.requests) - 2 * needed} requests were sent again")

        question = ["ask", recording, "When does the train leave?", *options]
        first, second = (json_of(*question, store) for store in (quiet, disk.folder))
        assert (first["answer"], first["evidence"]) == (second["answer"], second["evidence"])
        print("a question gets the same answer and evidence from both stores")


if __name__ == "__main__":
    main()
