"""Threads, signals, forks and the interpreter's exit."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import vidask
from support.own_models import CAPTIONER
from support.videos import ffmpeg

# Far more work than any test waits for.
ENDLESS = {"captioner": CAPTIONER, "sampling": "dense", "clip_length": 0.1}


@pytest.fixture(scope="module")
def long_video(scenes, tmp_path_factory):
    path = tmp_path_factory.mktemp("long") / "long.mp4"
    ffmpeg("-stream_loop", 300, "-i", scenes, "-an", "-c", "copy", path)
    return path


def run_script(code, video, folder):
    head = "import os, sys, threading, vidask\nvideo = sys.argv[1]\nengine = vidask.Engine(store='store', threads=2)\n"
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", head + code, video]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_threads_share_an_engine_and_each_gets_its_own_answer(engine, scenes):
    def ask(number):
        return engine.ask(scenes, "Who?", strategy="blind", llm=lambda request: f"Number {number}").answer

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(40))) == [f"Number {number}" for number in range(40)]


def test_another_thread_runs_during_a_call_and_its_ctrl_c_ends_the_call(engine, long_video, scenes):
    has_begun = threading.Event()
    reached = []

    def follow(progress):
        if progress.unit == "seconds":
            reached.append(progress.done / progress.total)
            has_begun.set()

    interrupter = threading.Thread(target=lambda: has_begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    interrupter.start()
    # A shell starts a background job with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        engine.captions(long_video, on_progress=follow, **ENDLESS)
    assert max(reached) < 0.5
    assert len(engine.shots(scenes).segments) == 3


def test_close_cancels_the_call_of_another_thread(engine, long_video, scenes):
    has_begun = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(engine.captions, long_video, on_progress=lambda _: has_begun.set(), **ENDLESS)
        has_begun.wait()
        engine.close()
        with pytest.raises(vidask.CancelledError):
            call.result()
    assert len(engine.shots(scenes).segments) == 3


def test_a_callable_may_read_frames_but_not_call_its_own_engine(engine, scenes):
    def counting(request):
        return f"{len(vidask.frames(scenes, count=2).images)} frames"

    assert engine.ask(scenes, "How many?", strategy="blind", llm=counting).answer == "2 frames"
    with pytest.raises(vidask.UsageError, match="of its own"):
        engine.ask(scenes, "How many?", strategy="blind", llm=lambda request: engine.shots(scenes))


def test_an_engine_that_is_dropped_leaves_no_thread_or_file_open(scenes, tmp_path):
    def held():
        return len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))

    before = held()
    vidask.Engine(store=tmp_path, threads=2).shots(scenes)
    vidask.frames(scenes, count=1)
    assert all(now <= then for now, then in zip(held(), before, strict=True))


def test_the_interpreter_ends_cleanly_during_calls_of_daemon_threads(long_video, tmp_path):
    code = """
has_begun = threading.Semaphore(0)
def caption(request):
    has_begun.release()
    return "A shape."
def work():
    while True:
        engine.captions(video, captioner=vidask.Model(caption, identity="x"), sampling="dense")
for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
threading.Thread(target=lambda: vidask.frames(video, fps=10, size=16), daemon=True).start()
has_begun.acquire()
"""
    assert run_script(code, long_video, tmp_path) == []


def test_a_fork_gets_an_error_only_while_a_store_is_open(scenes, tmp_path):
    code = """
def in_a_fork():
    if os.fork() == 0:
        print(len(vidask.frames(video, count=2).images))
        try:
            print(len(engine.shots(video).segments))
        except vidask.UsageError as error:
            print("spawn" in str(error))
        sys.exit()
    assert os.wait()[1] == 0
in_a_fork()
engine.shots(video)
in_a_fork()
engine.shots(video)
engine.close()
in_a_fork()
"""
    assert run_script(code, scenes, tmp_path) == ["2", "3", "2", "True", "2", "3"]


def test_a_spawned_process_can_be_sent_a_call(scenes, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with vidask.Engine(store="store", threads=1) as engine:
        monkeypatch.chdir(scenes.parent)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            assert pool.map(engine.shots, [scenes]) == [engine.shots(scenes)]
    assert (tmp_path / "store").is_dir() and not (scenes.parent / "store").exists()
    assert pickle.loads(pickle.dumps(vidask.shots)) == vidask.shots
