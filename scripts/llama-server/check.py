"""Runs vidask's captioner and strategies through a real llama-server. Started by `run`, which is beside this file."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolVLM-256M-Instruct"
REVISION = "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
QUESTION = ["Which colour is shown first?", "--option", "Red", "--option", "Blue"]
SHORT = ["--max-tokens", "12", "--reasoning-tokens", "24", "--summary-words", "10", "--samples", "3", "--frames", "2"]
STRATEGIES = [
    "blind",
    "standard",
    "summary --summary-form c",
    "summary --summary-form cq",
    "summary --summary-form cqa",
    "cot",
    "plan-and-solve",
    "self-consistency",
    "standard --ground --ground-by model",
    "frames",
    "frames --pick middles",
    "auto",
]


def converted(target: Path, *options: str) -> Path:
    if target.exists():
        return target
    source = snapshot_download(REPOSITORY, revision=REVISION, allow_patterns=["*.json", "merges.txt", "*.safetensors"])
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        model = Path(shutil.copytree(source, Path(scratch, "model"), copy_function=os.symlink))
        # At its own setting, 2,048, a frame would be cut into 16 tiles.
        settings = model / "preprocessor_config.json"
        text = json.dumps(json.loads(settings.read_text()) | {"size": {"longest_edge": 512}})
        settings.unlink()
        settings.write_text(text)
        output = Path(scratch, target.name)
        script = Path(sys.prefix, "bin/convert_hf_to_gguf.py")
        # This build of the server is quick only with 32-bit floats, which go to its BLAS.
        subprocess.run([sys.executable, script, model, "--outtype", "f32", "--outfile", output, *options], check=True)
        return output.rename(target)


@contextmanager
def server(folder: Path, key: str) -> Iterator[str]:
    model, projector = converted(folder / "smolvlm.gguf"), converted(folder / "mmproj.gguf", "--mmproj")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "2", "--no-warmup"]
    command = ["llama-server", "--model", str(model), "--mmproj", str(projector), *options]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"LLAMA_API_KEY": key}) as process,
    ):
        try:
            while process.poll() is None:
                try:
                    direct.open(url + "/health").close()
                    break
                except OSError:
                    time.sleep(0.5)
            else:
                sys.exit(f"llama-server ended; see {log.name}")
            yield url
        finally:
            process.terminate()


class Checks:
    def __init__(self, program: str, url: str, key: str, scratch: Path) -> None:
        self.program, self.key = program, key
        self.video = str(scratch / "colours.mp4")
        source = "color=red:160x90:d=1[a];color=blue:160x90:d=1[b];[a][b]concat"
        subprocess.run(["ffmpeg", "-v", "error", "-filter_complex", source, self.video], check=True)
        self.options = ["--model", f"openai:smolvlm@{url}", "--store", str(scratch / "store"), "--json"]
        self.options += ["--sampling", "dense", "--caption-tokens", "16", "--image-size", "160"]
        self.keys = f"{url}={key}"
        self.failures = 0

    def run(self, command: str, *arguments: str, has_key: bool = True) -> Any:
        ending = subprocess.run(
            [self.program, command, self.video, *arguments, *self.options],
            env=os.environ | {"VIDASK_API_KEYS": self.keys if has_key else ""},
            capture_output=True,
            text=True,
            check=False,
        )
        if self.key in ending.stdout + ending.stderr:
            sys.exit("the key was printed")
        return json.loads(ending.stdout)

    def expect(self, name: str, holds: bool, shown: object) -> None:
        print(f"{'ok    ' if holds else 'FAILED'} {name}: {shown}", flush=True)
        self.failures += not holds

    def expect_served(self, name: str, result: Any, shown: object) -> None:
        usage = result.get("usage", {})
        holds = result.get("status") == "ok" and usage["requests"] > 0 and usage["failed"] + usage["unknown"] == 0
        self.expect(name, holds, f"{usage['requests']} requests, {shown!r}" if holds else result)

    def expect_error(self, name: str, result: Any, words: str) -> None:
        message = result.get("error", {}).get("message", "")
        self.expect(name, words in message, message or result)

    def run_all(self) -> None:
        for name, options in {"captions": [], "captions, best of 2": ["--caption-samples", "2"]}.items():
            track = self.run("captions", *options)
            self.expect_served(name, track, [segment["text"] for segment in track.get("segments", [])])
            self.expect("  with no request changed", not track["usage"]["models"][0]["adjustments"], "")
        for strategy in STRATEGIES:
            result = self.run("ask", *QUESTION, *SHORT, "--no-reply-cache", "--strategy", *strategy.split())
            self.expect_served(strategy, result, result.get("answer"))
        blind = ["--strategy", "blind", "--max-tokens"]
        # So long a limit makes the reply a stream.
        results = [self.run("ask", "Is the sky blue? Say yes or no.", *blind, "1500") for _ in range(2)]
        self.expect_served("a stream", results[0], results[0].get("answer"))
        self.expect("the reply cache", results[1]["usage"]["cached"] == 1, results[1]["answer"])
        self.expect_error("video", self.run("ask", *QUESTION, "--strategy", "video"), "video")
        self.expect_error("no key", self.run("ask", "Why?", *blind, "4", has_key=False), "wants a key")
        too_long = self.run("ask", "Why? " * 1500, *blind, "4", "--context", "100000")
        self.expect_error("the server's overflow", too_long, "cannot take so much")


def main() -> None:
    program, folder = sys.argv[1:]
    key = secrets.token_hex(16)
    with server(Path(folder), key) as url, tempfile.TemporaryDirectory() as scratch:
        checks = Checks(program, url, key, Path(scratch))
        checks.run_all()
    sys.exit(1 if checks.failures else 0)


if __name__ == "__main__":
    main()
