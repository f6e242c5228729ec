"""Talks to model_driver, which runs vidask's models on given pixels and tokens."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

PROGRAMS = Path(os.environ.get("VIDASK_PROGRAMS", Path(__file__).resolve().parent.parent / "build/release/bin"))

Pixels: TypeAlias = NDArray[np.uint8]
Floats: TypeAlias = NDArray[np.float32]
Chat = dict[str, Any]


@dataclass
class Result:
    seconds: float
    floats: Floats
    details: dict[str, Any]


class Driver:
    def __init__(self, threads: int, precision: str = "fast", isa: str | None = None, cache: str | None = None) -> None:
        settings = {"ONEDNN_MAX_CPU_ISA": isa, "VIDASK_CACHE": cache}
        self._folder = tempfile.TemporaryDirectory()
        self._process = subprocess.Popen(
            [PROGRAMS / "model_driver", str(threads), precision],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {name: value for name, value in settings.items() if value},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()
        self._folder.cleanup()

    def embed_frames(self, model: str, pixels: Pixels) -> Result:
        return self._request({"model": model}, pixels, len(pixels))

    def embed_texts(self, model: str, texts: Sequence[str]) -> Result:
        return self._request({"model": model, "texts": texts}, np.zeros(0, np.uint8), len(texts))

    def chat(self, model: str, pixels: Pixels, chats: Sequence[Chat]) -> Result:
        """The floats are a row of logits for each forced token."""
        rows = sum(len(chat.get("forced", [])) for chat in chats)
        return self._request({"model": model, "chats": chats}, pixels, rows)

    def limits(self) -> dict[str, Any]:
        """The machine's 8-bit operations_per_second, and the bytes_per_second that it reads from memory."""
        return self._exchange({"limits": True})

    def peak_megabytes(self) -> int:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) // 1024

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise RuntimeError("model_driver failed")
        return json.loads(line)

    def _request(self, request: dict[str, Any], pixels: Pixels, rows: int) -> Result:
        files = {name: f"{self._folder.name}/{name}" for name in ("pixels", "floats")}
        pixels.tofile(files["pixels"])
        reply = self._exchange(request | files)
        floats = np.fromfile(files["floats"], np.float32)
        return Result(reply["seconds"], floats.reshape(rows, -1) if rows else floats, reply)
