"""The rows of interfaces.py whose chat model is the tests' scripted service, so that they time vidask's own work."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from interface_parts import PROGRAM, USUAL_SECONDS, Interfaces, Row, Work

os.environ["VIDASK_PROGRAM"] = str(PROGRAM)
sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.loopback import CountingModel

QUESTIONS_EACH = 3


@contextmanager
def scripted(folder: Path, *server_arguments: object) -> Iterator[Interfaces]:
    with CountingModel() as model, Interfaces(folder, model.options()[1], *server_arguments) as at:
        yield at


def single_records(at: Interfaces, project: Path) -> Iterator[Row]:
    """The quick commands, on projects whose questions are accepted."""

    def row(name: str, arguments: list[object], http: Work) -> Row:
        return Row(f"`curate {name}`", lambda: at.run("curate", name, project, *arguments), http)

    def change(record: str, end: str, method: str, **body: object) -> Work:
        def send() -> None:
            known = {"by": "Ana", "revision": at.fetch(f"project/{record}")["revision"]}
            at.fetch(f"project/{record}{end}", json.dumps(known | body).encode(), method)

        return send

    def start_study() -> None:
        command: list[Any] = [PROGRAM, "curate", "study", project, f"--name=s{next(at.numbers)}", "--port=0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            assert server.stdout and b"link" in server.stdout.readline()
            server.terminate()

    written = {"question": "What is last?", "answer": "A tree", "type": "finding"}
    flags: list[object] = [f"--{name}={text}" for name, text in written.items()]
    yield row("status", [], lambda: at.fetch("project"))
    yield row("videos", [], lambda: at.fetch("project/videos"))
    yield row("show", [1], lambda: at.fetch("project/items/1"))
    yield row("stats", ["--no-measure"], lambda: at.fetch("project/statistics"))
    yield Row("`curate study`", start_study, lambda: at.post("project/studies", name=f"s{next(at.numbers)}"))
    yield row("add", [1, *flags], lambda: at.post("project/items", by="Ana", video=1, annotation=written))
    yield row("edit", [1, *flags], change("items/1", "", "PUT", annotation=written))
    yield row("reject", [1], change("items/1", "/decision", "POST", decision="rejected"))
    yield row("category", ["Cars", 1], change("videos/1", "/category", "PUT", category="Cars"))
    yield row("keep", [1], change("videos/1", "/decision", "POST", decision="accepted"))
    yield row("drop", [1], change("videos/1", "/decision", "POST", decision="rejected"))


def curation(real: Interfaces, video: Path, scale: int) -> Iterator[Row]:
    """Two projects go through the same steps: one on the command line, and one over HTTP."""
    project, served = real.new_path(), real.new_path()
    ids = range(1, QUESTIONS_EACH * scale + 1)

    def step(name: str, title: str, due: int, flags: list[str], body: dict[str, object]) -> Row:
        def check(result: Any) -> None:
            assert result["done"] == due, result

        return Row(
            f"`curate {name}`, {title}",
            lambda: check(json.loads(at.run("curate", name, project, *flags))),
            lambda: check(at.wait(at.post(f"project/{name}", **body)["id"])),
            is_step=True,
        )

    def accept_each() -> None:
        for item in at.fetch("project/items")["items"]:
            at.post(f"project/items/{item['id']}/decision", by="Ana", revision=item["revision"], decision="accepted")

    with scripted(real.new_path(), "--project", served) as at:
        parts = [at.part(video, USUAL_SECONDS * i, USUAL_SECONDS) for i in range(scale)]
        files = [at.unseen(part) for part in parts]
        uploads = [at.fetch("videos?name=a.mp4&index=false", at.unseen(part).read_bytes())["id"] for part in parts]
        yield step("collect", "1 video", scale, [*map(str, files), "--copy"], {"videos": uploads})
        # Complexity has a row of its own. Stillness is measured even so, and no part is to drop out.
        limits = ["min_duration", "min_complexity", "max_still"]
        flags = [f"--{limit.replace('_', '-')}=0" for limit in limits]
        yield step("filter", "1 video", scale, flags, dict.fromkeys(limits, 0))
        for name in ("draft", "options", "review"):
            yield step(name, f"{QUESTIONS_EACH} questions", len(ids), at.flags, {})
        yield Row("`curate items`", lambda: at.run("curate", "items", project), lambda: at.fetch("project/items"))
        yield Row("`curate accept`", lambda: at.run("curate", "accept", project, *ids), accept_each, is_step=True)
        yield Row(
            "`curate export` of that project",
            lambda: at.run("curate", "export", project, "--out", at.new_path()),
            lambda: at.wait(at.post("project/exports")["id"]),
        )
        yield from single_records(at, project)


def removal(at: Interfaces, video: Path) -> Row:
    timelines, uploaded = at.new_path(), ""

    def prepare() -> None:
        nonlocal uploaded
        if not timelines.exists():
            at.run("index", video, "--sampling", "dense", "--speech", "off", "--no-screen-text", *at.flags)
            at.run("export", video, "--out", timelines)
        uploaded = at.fetch("videos?name=video.mp4&index=false", video.read_bytes())["id"]
        at.engine.import_timelines(timelines)

    return Row(
        "`remove`",
        lambda: at.run("remove", video),
        lambda: at.fetch(f"videos/{uploaded}", method="DELETE"),
        lambda: at.engine.remove(video),
        prepare,
    )


def call_mcp(at: Interfaces, tool: str, **arguments: object) -> None:
    greeting = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    calls = {"initialize": greeting, "tools/call": {"name": tool, "arguments": arguments}}
    command: list[Any] = [PROGRAM, "mcp", "--store", at.store]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent:
        assert agent.stdin and agent.stdout
        for number, (method, parameters) in enumerate(calls.items()):
            message = {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}
            print(json.dumps(message), file=agent.stdin, flush=True)
            result = json.loads(agent.stdout.readline())["result"]
            assert not result.get("isError"), result


def upkeep(real: Interfaces, video: Path, scale: int) -> Iterator[Row]:
    with scripted(real.new_path()) as at:
        yield removal(at, video)
    yield Row("`mcp`: start, 3 frames and end", lambda: call_mcp(real, "frames", video=str(video), count=3 * scale))

    library, clip = real.new_path(), real.part(video, 0, 1)
    library.mkdir()
    for i in range(10 * scale):
        real.unseen(clip).rename(library / f"{i}.mp4")

    def list_library() -> None:
        with Interfaces(real.new_path(), real.settings["model"], library) as at:
            while len(at.fetch("videos")["videos"]) < 10 * scale:
                time.sleep(0.005)

    yield Row("`serve`: start, list 10 videos and end", list_library)
    yield Row("`models`, which has no input", lambda: real.run("models"))
    yield Row("`doctor`, likewise", lambda: real.run("doctor"))
    yield Row("`completion`, likewise", lambda: subprocess.check_output([PROGRAM, "completion", "bash"]))
