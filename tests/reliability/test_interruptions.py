"""A machine that sleeps, a drive that goes away, and a kill. scripts/reliability has the long forms."""

import collections
import contextlib
import shutil
import signal
import sqlite3
import subprocess
import time
from pathlib import Path

import httpx
import pytest
from support.curating import make_clouds
from support.program import PROGRAM, json_of, run
from support.serving import Server, wait_for
from support.workloads import QUICK, index_steps, repeats_in, stored_work, watch_for_repeats


@contextlib.contextmanager
def started(command):
    with subprocess.Popen([PROGRAM, *map(str, command)], stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def is_probed(port):
    """Whether a connection to this port has its keep-alive timer running."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    return any(row[2].endswith(f":{port:04X}") and row[5].startswith("02:") for row in rows)


def test_a_sleep_past_the_timeout_costs_only_the_requests_in_flight(tmp_path, footage, model):
    options = [*QUICK, *model.options(), "--concurrency", 2, "--timeout", 2]
    run(*index_steps(footage, tmp_path / "quiet", options)[0])
    needed = len(model.requests)
    [command] = index_steps(footage, tmp_path / "store", options)
    with contextlib.ExitStack() as stack:
        with model.unreachable():
            process = stack.enter_context(started(command))
            wait_for(lambda: len(model.requests) >= needed + 2)
            wait_for(lambda: is_probed(model.server.server_port), 2)
            process.send_signal(signal.SIGSTOP)
            time.sleep(2.1)
        process.send_signal(signal.SIGCONT)
        assert process.wait() == 0
    assert stored_work(tmp_path / "store") == stored_work(tmp_path / "quiet")
    assert len(model.requests) == 2 * needed + 2


def test_a_killed_index_continues_and_repeats_no_stored_work(tmp_path, footage, model):
    options = [*QUICK, *model.options(), "--concurrency", 1]
    run(*index_steps(footage, tmp_path / "quiet", options)[0])
    needed, store = len(model.requests), tmp_path / "store"
    [command] = index_steps(footage, store, options)
    model.reply_seconds = 0.03
    with started(command):
        wait_for(lambda: len(model.requests) >= needed + 5)
    watch_for_repeats(store)
    run(*command)
    assert (stored_work(store), repeats_in(store)) == (stored_work(tmp_path / "quiet"), [])
    assert len(model.requests) <= 2 * needed + 2

    with contextlib.closing(sqlite3.connect(store / "timelines.sqlite")) as database, database:
        database.execute("INSERT OR IGNORE INTO captions SELECT * FROM captions LIMIT 1")
    assert repeats_in(store) == ["captions"]


def test_a_killed_upload_gives_its_room_back(disk):
    def endless():
        yield bytes(5_000_000)
        wait_for(lambda: disk.used() > before + 4_000_000)
        server.kill()
        yield bytes(1)

    with Server("serve", "--store", disk.folder) as server:
        server.get("/api/videos")
        before = disk.used()
        with pytest.raises(httpx.TransportError):
            server.http.post("/api/videos", params={"name": "a.mp4"}, content=endless())
    assert disk.used() < before + 1_000_000


@pytest.mark.parametrize("error", ["EIO", "ESTALE"])
def test_a_drive_that_goes_away_is_not_stored_as_damage(tmp_path, monkeypatch, error):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # The leak checker does not work under strace.
    strace = shutil.which("strace") or pytest.skip("strace is not installed")
    video = make_clouds(tmp_path / "long.mkv", 1, seconds=60)
    command = ["shots", video, "--threads", 1, "--store"]
    trace = [strace, "-f", "-o", tmp_path / "reads", "-P", video, "-e", "trace=read"]
    subprocess.run([*map(str, [*trace, PROGRAM, *command, tmp_path / "quiet"])], check=True, capture_output=True)
    # strace counts by thread, and the one that decodes reads most.
    reads = collections.Counter(line.split()[0] for line in (tmp_path / "reads").read_text().splitlines())
    trace += ["-e", f"inject=read:error={error}:when={max(reads.values()) - 3}+"]
    done = subprocess.run([*map(str, [*trace, PROGRAM, *command, tmp_path])], check=False, capture_output=True)
    assert done.returncode == 1 and b"cannot read" in done.stderr
    assert json_of(*command, tmp_path) == json_of(*command, tmp_path / "quiet")
