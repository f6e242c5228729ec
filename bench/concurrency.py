"""Measures how near vidask comes to the ideal rate against a server that takes a fixed time for each request.

    python3 bench/concurrency.py build/release/bin/vidask

The rate is the server's own count, from the first request's arrival to the last reply. Needs ffmpeg on PATH.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DELAY = 0.2
AT_ONCE = 64
REQUESTS = 30 * AT_ONCE
TARGET = 0.9
REPLY = json.dumps(
    {
        "choices": [{"message": {"content": "Answer: A"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 3},
    }
).encode()


class Server:
    def __init__(self) -> None:
        self.arrivals: list[float] = []
        self.last_reply = 0.0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                if head.startswith(b"post"):
                    await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                    self.arrivals.append(time.monotonic())
                    await asyncio.sleep(DELAY)
                    self.last_reply = time.monotonic()
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(REPLY), REPLY))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()


async def share_of_ideal(name: str, command: list[str], folder: Path) -> float:
    server = Server()
    async with await asyncio.start_server(server.serve, "127.0.0.1", 0, backlog=4 * AT_ONCE) as listener:
        model = f"openai:slow@http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        options = ["--model", model, "--concurrency", str(AT_ONCE), "--store", str(folder / "store")]
        environment = os.environ | {"VIDASK_CACHE": str(folder / "cache")}
        process = await asyncio.create_subprocess_exec(*command, *options, stdout=subprocess.DEVNULL, env=environment)
        if await process.wait() != 0 or len(server.arrivals) != REQUESTS:
            sys.exit(f"{name}: vidask ended with status {process.returncode} after {len(server.arrivals)} requests")
    rate = REQUESTS / (server.last_reply - server.arrivals[0])
    share = rate / (AT_ONCE / DELAY)
    print(f"{name}: {REQUESTS} requests, {rate:.0f} a second, {share:.1%} of the ideal rate")
    return share


def commands(vidask: str, folder: Path) -> dict[str, list[str]]:
    video = folder / "clips.mp4"
    source = f"testsrc2=size=320x180:rate=1:duration={REQUESTS}"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-preset", "ultrafast", video], check=True)
    questions = folder / "questions.jsonl"
    rows = (
        {"id": str(i), "video": "clips", "question": f"Is {i} odd?", "options": ["Yes", "No"], "answer": 1 - i % 2}
        for i in range(REQUESTS)
    )
    questions.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {
        "captions": [vidask, "captions", str(video), "--sampling", "dense"],
        "eval": [vidask, "eval", str(questions), "--strategy", "blind", "--out", str(folder / "run")],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vidask", help="the program")
    vidask = parser.parse_args().vidask
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shares = [asyncio.run(share_of_ideal(*entry, folder)) for entry in commands(vidask, folder).items()]
    if min(shares) < TARGET:
        sys.exit(f"below the target of {TARGET:.0%}")


if __name__ == "__main__":
    main()
