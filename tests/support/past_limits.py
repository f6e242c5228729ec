"""An input past each stated limit, with the words that its refusal must hold. Large files are sparse."""

import contextlib
import json
import os
import re
import resource
import struct
import time
import zlib
from pathlib import Path

from support.program import PROGRAM, run
from support.serving import Server
from support.tiny_models import copy_of_model
from support.videos import ffmpeg
from support.workloads import attempt

# A sanitizer reserves terabytes of addresses.
CAN_CAP_MEMORY = not re.search(rb"lib[at]san\.so", Path(PROGRAM).read_bytes())
DEEP = 1_000_000
MIB = 1 << 20


def cap_memory(size=4_000_000_000, pid=0):
    if CAN_CAP_MEMORY:
        resource.prlimit(pid, resource.RLIMIT_AS, (size, size))


def nested(levels=DEEP):
    return "[" * levels + "]" * levels


class Inputs:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {"HF_HUB_OFFLINE": "1", "VIDASK_CACHE": str(folder / "cache")}
        self.video = folder / "small.mp4"
        ffmpeg("-filter_complex", "color=red:s=64x64:r=1:d=2", self.video)
        self.long = folder / "library/two days.mp4"
        self.long.parent.mkdir()
        ffmpeg("-filter_complex", "color=red:s=64x64:r=1/1800:d=172800", self.long)

    @contextlib.contextmanager
    def server(self):
        with Server("serve", self.long.parent, "--store", self.folder / "served", "--max-upload-mb", 1) as server:
            cap_memory(pid=server.process.pid)
            yield server

    def file(self, name, text="", size=None):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        if size:
            os.truncate(path, size)
        return path

    def lines(self, name, rows):
        return self.file(name, "".join(json.dumps(row) + "\n" for row in rows))

    def picture_video(self, width, height):
        """A video of one PNG frame, which claims this size."""
        path = self.folder / f"{width}x{height}.avi"
        ffmpeg("-i", self.video, "-frames:v", 1, "-c:v", "png", path)
        content = bytearray(path.read_bytes())
        header = content.index(b"IHDR")
        struct.pack_into(">II", content, header + 4, width, height)
        struct.pack_into(">I", content, header + 17, zlib.crc32(content[header : header + 17]))
        struct.pack_into("<II", content, content.index(b"strf") + 12, width, height)
        return self.file(path.name, bytes(content))

    def model(self, case, name, text="", size=None):
        folder = copy_of_model("llama", self.folder / case)
        self.file(f"{case}/{name}", text, size)
        return self.ask("--llm", folder)

    def ask(self, *options, question="Why?"):
        return ["ask", self.video, question, "--strategy", "blind", *options]

    def captions(self, name, text="", size=None):
        return ["ask", "v", "Why?", "--captions", self.file(name, text, size)]

    def eval(self, questions, *options):
        return ["eval", questions, "--strategy", "blind", "--out", self.folder / "run", *options]

    def run_folder(self, name, manifest, answers):
        self.file(f"{name}/answers.jsonl", answers)
        return ["report", self.file(f"{name}/manifest.json", manifest).parent]

    def deep_folder(self):
        descriptor = os.open(self.file("deep/questions.jsonl", json.dumps(ROW)).parent, os.O_RDONLY)
        # Too deep to be named, so it is made one step at a time.
        for _ in range(100):
            os.mkdir("d" * 44, dir_fd=descriptor)
            inner = os.open("d" * 44, os.O_RDONLY, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        os.close(descriptor)
        return self.folder / "deep"

    def many_files(self, count):
        for i in range(count):
            self.lines(f"many/{i}.jsonl", [ROW])
        return self.folder / "many"


ROW = {"id": "1", "video": "small.mp4", "question": "Why?", "options": ["Yes", "No"], "answer": "A"}


def cases(make):
    """Name -> a command's arguments, and the words. `make` is an Inputs."""
    video, questions, deep = make.video, make.lines("questions.jsonl", [ROW]), make.deep_folder()
    frames = ["frames", "--out", make.folder / "frames"]
    values = ",".join(map(str, range(1, 41)))
    header = nested().encode()
    run("curate", "collect", make.folder / "project", video)
    add = ["curate", "add", make.folder / "project", 1, "--type", "finding", "--answer", "Red", "--confusing", "Blue"]
    return {
        "frame side": (["shots", make.picture_video(20_000, 64)], "16384 a side"),
        "frame pixels": (["shots", make.picture_video(16_000, 16_000)], "67108864 pixels"),
        "frame of a billion pixels": (["shots", make.picture_video(60_000, 60_000)], "16384 a side"),
        "time": ([*frames, video, "--at", 31 * 86400], "2592000"),
        "frames a second": ([*frames, video, "--fps", 1001], "1000"),
        "frames by count": ([*frames, video, "--count", 1_000_001], "1000000"),
        "subtitle file": (["transcribe", video, "--subtitles", make.file("big.srt", size=65 * MIB)], "67108864"),
        "question": (make.ask(question="a" * 100_001), "100000"),
        "options": (make.ask(*[f"--option=o{i}" for i in range(27)]), "26"),
        "search query": (["search", "a" * 2001], "2000"),
        "template file": (make.ask("--prompt", make.file("big.inja", size=MIB + 1)), "1048576"),
        "template blocks": (make.ask("--prompt", make.file("if.inja", "{% if 1 %}" * 100_000)), "4000"),
        "template brackets": (make.ask("--prompt", make.file("in.inja", "{{" + "(" * 500_000)), "4000"),
        "template operators": (make.ask("--prompt", make.file("sum.inja", "{{ 1" + " + 1" * 250_000 + "}}")), "4000"),
        "config file": (["list", "--config", make.file("big.toml", size=65537)], "65536"),
        "caption file": (make.captions("big.json", size=2049 * MIB), "2147483648"),
        "caption file as SRT": (make.captions("v.srt", size=65 * MIB), "67108864"),
        "caption nesting": (make.captions("deep.json", nested()), "1024 levels"),
        "question file": (make.eval(make.file("big.jsonl", size=257 * MIB)), "268435456"),
        "question file nesting": (make.eval(make.file("deep.jsonl", nested())), "nested too deeply"),
        "question in a file": (make.eval(make.lines("long.jsonl", [ROW | {"question": "a" * 10 * MIB}])), "100000"),
        "data files": (make.eval(make.many_files(501)), "500 data files"),
        "predictions file": (["score", questions, "--predictions", make.folder / "big.jsonl"], "268435456"),
        "predictions nesting": (["score", questions, "--predictions", make.folder / "deep.json"], "nested too deeply"),
        "sweep": (make.eval(questions, "--seed", values, "--max-tokens", values), "1000 runs"),
        "table questions": (
            [
                "table",
                video,
                "--questions",
                make.lines("table.jsonl", [{"question": f"Why {i}?"} for i in range(1001)]),
            ],
            "limit is 1000",
        ),
        "run manifest nesting": (make.run_folder("run1", nested(), ""), "1024 levels"),
        "run answers nesting": (make.run_folder("run2", '{"layout": 1}', nested() + "\n"), "too deep"),
        "model config": (make.model("m1", "config.json", size=17 * MIB), "16777216"),
        "model config nesting": (make.model("m2", "config.json", f'{{"model_type": {nested()}}}'), "64 levels"),
        "tokenizer nesting": (make.model("m3", "tokenizer.json", nested()), "1024 levels"),
        "safetensors nesting": (make.model("m4", "model.safetensors", struct.pack("<Q", len(header)) + header), "64 l"),
        "safetensors header": (make.model("m5", "model.safetensors", struct.pack("<Q", 1 << 40)), "header's size"),
        "dense frames": (["captions", make.long, "--sampling", "dense", "--clip-length", 0.01], "10000000 frames"),
        "timelines file": (["import", make.file("a.timelines", f"vidask timelines 1\nvideo {1 << 32} 0\n")], "damaged"),
        "curated text": ([*add, "--question", "a" * 2001], "2000 bytes"),
        "curated steps": ([*add, "--question", "Why?", *[f"--step=s{i}" for i in range(21)]], "20 steps"),
        "folder depth": (["complexity", deep], "File name too long"),
    }


def requests(server):
    """Name -> the arguments of a request that gets status 413, and the words."""
    [video] = server.get("/api/videos")["videos"]

    def post(path, content):
        return {"method": "POST", "url": path, "content": content}

    return {
        "HTTP upload": (post("/api/videos?name=a.mp4", bytes(1_000_001)), "1000000 bytes"),
        "HTTP file name": (post("/api/videos?name=" + "a" * 231, b""), "230 bytes"),
        "HTTP body": (post("/api/index", bytes(4_000_001)), "4000000 bytes"),
        "HTTP nesting": (post("/v1/chat/completions", nested(10 * DEEP)), "64 levels"),
        "HTTP values": (post("/v1/chat/completions", "[" + "0," * 10_000_000 + "0]"), "10000000 values"),
        "HTTP clip": ({"method": "GET", "url": f"/api/videos/{video['id']}/clip?start=0&end=181"}, "limit is 180"),
    }


def refusals(folder):
    """For each case: its name, the seconds that it took, and what was wrong with the refusal, if anything."""
    inputs = Inputs(folder)
    for name, (arguments, words) in cases(inputs).items():
        start = time.monotonic()
        done = attempt([*arguments, "--store", folder / "store"], env=inputs.environment, preexec_fn=cap_memory)
        is_right = done.returncode in (1, 2) and words in done.stderr
        yield name, time.monotonic() - start, None if is_right else f"{done.returncode} {done.stderr[-300:]}"
    with inputs.server() as server:
        for name, (request, words) in requests(server).items():
            start = time.monotonic()
            reply = server.http.request(**request)
            is_right = reply.status_code == 413 and words in reply.text
            yield name, time.monotonic() - start, None if is_right else f"{reply.status_code} {reply.text}"
