"""Times the server's replies to 50 clients that read while it indexes a video.

    python3 bench/server_load.py build/release/bin/vidask FOLDER LONG_VIDEO [--store STORE] [--pause SECONDS]

FOLDER's videos are indexed first, unless STORE holds them. The server is then started afresh, with nothing in memory. A
copy of LONG_VIDEO is uploaded, and the clients read until it is indexed or a minute has passed.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

CLIENTS = 50
SECONDS = 60
TARGET_MS = 100
WORDS = ["red", "dog", "person", "walking", "sky", "car", "table", "logo", "tree", "night", "water", "two"]


class Connection:
    """Python's own HTTP clients would take more of the CPU than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer

    async def send(self, method: str, path: str, body: bytes = b"", header: str = "") -> bytes:
        lines = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n{header}\r\n"
        self.writer.write(lines.encode() + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(head.split(b"Content-Length:")[1].split()[0]))
        if not head.startswith(b"HTTP/1.1 2"):
            raise ConnectionError(f"{path}: {reply.decode()}")
        return reply

    async def json(self, path: str, body: bytes = b"") -> Any:
        return json.loads(await self.send("POST" if body else "GET", path, body))


async def connect(port: int) -> Connection:
    return Connection(*await asyncio.open_connection("127.0.0.1", port))


@asynccontextmanager
async def serving(command: list[str]) -> AsyncIterator[int]:
    server = await asyncio.create_subprocess_exec(*command, "--port", "0", "--json", stdout=subprocess.PIPE)
    try:
        assert server.stdout
        yield urlsplit(json.loads(await server.stdout.readline())["link"]).port
    finally:
        server.terminate()
        await server.wait()


async def wait_for_job(owner: Connection, job: str, seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end and (await owner.json(f"/api/jobs/{job}"))["state"] in ("queued", "running"):
        await asyncio.sleep(0.25)


def visit(video: Any, chance: random.Random) -> list[tuple[str, str, str]]:
    """What the pages ask for when someone searches and opens a video: each request's kind, path and header."""
    base = f"/api/videos/{video['id']}"
    frames = [(shot["start"] + shot["end"]) / 2 for shot in video["timeline"]["shots"][:10]]
    return [
        ("library", "/api/videos", ""),
        ("search", f"/api/search?q={quote(' '.join(chance.sample(WORDS, 3)))}", ""),
        ("page", "/pages/video.js", ""),
        ("video", base, ""),
        ("video", f"{base}/media", ""),
        ("timeline", f"{base}/timeline", ""),
        ("still", f"{base}/still", ""),
        *[("still", f"{base}/still?size=200&at={at}", "") for at in frames],
        *[("range", f"{base}/file", f"Range: bytes={chance.randrange(10_000)}-270000\r\n") for _ in range(4)],
        *[("jobs", "/api/jobs", "")] * 4,
    ]


async def read(port: int, videos: list[Any], seed: int, pause: float, times: dict[str, list[float]]) -> None:
    chance, connection = random.Random(seed), await connect(port)
    # They are not all at the same step.
    start = chance.randrange(len(visit(videos[0], chance)))
    requests = itertools.chain.from_iterable(visit(chance.choice(videos), chance) for _ in itertools.count())
    for count, (kind, path, header) in enumerate(itertools.islice(requests, start, None)):
        if count % 5000 == 4999:
            connection = await connect(port)
        await asyncio.sleep(chance.uniform(0, 2 * pause))
        began = time.perf_counter()
        try:
            await connection.send("GET", path, header=header)
        finally:  # One that is still unanswered at the end counts too.
            times[kind].append(1000 * (time.perf_counter() - began))


async def measure(arguments: argparse.Namespace, store: str) -> dict[str, list[float]]:
    command = [arguments.program, "serve", arguments.folder, "--store", store]
    async with serving(command) as port:
        owner = await connect(port)
        ids = [video["id"] for video in (await owner.json("/api/videos"))["videos"] if not video["is_upload"]]
        await wait_for_job(owner, (await owner.json("/api/index", json.dumps({"videos": ids}).encode()))["id"], 1e6)
        videos = [video for video in (await owner.json("/api/videos"))["videos"] if video["id"] in ids]
        for video in videos:
            video["timeline"] = await owner.json(f"/api/videos/{video['id']}/timeline")
    times: dict[str, list[float]] = defaultdict(list)
    async with serving(command) as port:
        owner = await connect(port)
        # More bytes at its end make it a video that the store has not seen.
        content = arguments.long_video.read_bytes() + os.urandom(8)
        upload = await owner.json(f"/api/videos?name=new{arguments.long_video.suffix}", content)
        began = time.monotonic()
        clients = [asyncio.create_task(read(port, videos, seed, arguments.pause, times)) for seed in range(CLIENTS)]
        await wait_for_job(owner, upload["job"], SECONDS)
        errors = [client.exception() for client in clients if not client.cancel()]
        job = await owner.json(f"/api/jobs/{upload['job']}")
        print(f"After {time.monotonic() - began:.0f} s the job was {job['state']}: {job['progress']}")
        await owner.json(f"/api/jobs/{upload['job']}/cancel", b"{}")
        await owner.send("DELETE", f"/api/videos/{upload['id']}")
    if errors:
        sys.exit(f"{len(errors)} clients met an error, such as {errors[0]!r}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("folder")
    parser.add_argument("long_video", type=Path)
    parser.add_argument("--store")
    parser.add_argument("--pause", type=float, default=0.1, help="the mean wait between a client's requests")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        times = asyncio.run(measure(arguments, arguments.store or scratch))
    print("| Request | Count | Median, ms | p99, ms | Longest, ms |\n|---|---|---|---|---|")
    for kind, values in [*sorted(times.items()), ("all", list(itertools.chain(*times.values())))]:
        values.sort()
        p99 = values[len(values) * 99 // 100]
        print(f"| {kind} | {len(values)} | {values[len(values) // 2]:.1f} | {p99:.1f} | {values[-1]:.0f} |")
    sys.exit(0 if p99 < TARGET_MS else f"The target is a p99 under {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
