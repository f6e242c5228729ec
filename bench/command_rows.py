"""The rows that time whole commands."""

import json
import math
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import peer_torch
from checkpoints import DINOV2, SMOLVLM, TOKENIZER_FILES
from comparison import Comparison, Figure, Setup, Side, medians, run_vidask, timed
from driver import PROGRAMS, Driver
from frames import duration_of, frame_at, stretched

# vidask's defaults.
INDEX_PROMPT = "Describe what is shown in one very short sentence."
INDEX_TOKENS = 32
QUESTION_FRAMES = 16

QUESTION = "What happens in this video?"
MOST_COMPLEXITY_ERROR = 0.5


class Command:
    """Each call is a new process with a store of its own: an empty one, or a copy of `start_from`."""

    def __init__(self, setup: Setup, *arguments: object, start_from: Path | None = None) -> None:
        self._setup, self._arguments, self._start_from = setup, arguments, start_from
        self.output: dict[str, Any] = {}
        self.peak_memory = ""

    def __call__(self) -> float:
        setup = self._setup
        self.store = Path(mkdtemp(dir=setup.scratch))
        if self._start_from:
            shutil.copytree(self._start_from, self.store, dirs_exist_ok=True)
        # A child of this process would report this process's peak if that were higher.
        usage = setup.scratch / "usage"
        wrapper = ["time", "--format=%M", "--output", usage]

        def run() -> None:
            self.output = json.loads(run_vidask(self._arguments, self.store, setup.threads, setup.isa, wrapper))

        seconds = timed(run)
        self.peak_memory = f"Peak memory of vidask: {int(usage.read_text()) / 1024:.0f} MiB."
        return seconds


def compare_complexity(setup: Setup) -> Comparison:
    video = max(setup.videos, key=duration_of)
    full = run_vidask(["complexity", video, "--precision", "full"], setup.work / "full-store", setup.threads, None)
    expected = json.loads(full)["videos"][0]["complexity"]
    ours, peer = Command(setup, "complexity", video), f"PyAV and transformers {peer_torch.type_name()}"
    script = [sys.executable, Path(__file__).with_name("peer_complexity.py"), video, DINOV2.folder(), setup.threads]
    found: dict[str, float] = {}

    def run_script() -> None:
        found[peer] = float(subprocess.check_output(list(map(str, script))))

    Command(setup, "complexity", min(setup.videos, key=duration_of))()  # Packs the weights.
    seconds = medians({"vidask": ours, peer: lambda: timed(run_script)}, setup.rounds, warm_up=False)
    found["vidask"] = ours.output["videos"][0]["complexity"]

    def side(name: str) -> Side:
        quality = f"V_cpx {found[name]:.2f}, against {expected:.2f} at full precision"
        return Side(name, seconds[name], quality, abs(found[name] - expected) <= MOST_COMPLEXITY_ERROR)

    return Comparison(f"`complexity` on {duration_of(video):.0f} s of video", side("vidask"), [side(peer)])


def compare_index(setup: Setup) -> Comparison:
    moments = [(video, time) for video in setup.videos for time in range(math.floor(duration_of(video)))]
    sample = [frame_at(*moments[int((i + 0.5) * len(moments) / setup.batch)]) for i in range(setup.batch)]
    peer = peer_torch.SmolVlm(SMOLVLM.folder(*TOKENIZER_FILES))
    prompt = peer.prompt(peer_torch.IMAGE + INDEX_PROMPT)
    peer.reply(prompt, stretched(sample[:1]), 2)
    each = timed(lambda: peer.reply(prompt, stretched(sample), INDEX_TOKENS, may_end=True)) / len(sample)

    Command(setup, "index", min(setup.videos, key=duration_of))()  # Packs the weights.
    ours = Command(setup, "index", *setup.videos)
    seconds = ours()
    stages: Counter[str] = Counter()
    for video in ours.output["videos"]:
        stages.update(video["timings"])
    captions = sum(video["captions"] for video in ours.output["videos"])
    return Comparison(
        f"`index` on {len(setup.videos)} videos, {len(moments)} s in all",
        Side("vidask", seconds, f"{captions} captions"),
        [Side(f"A caption a second in {peer.name}", each * len(moments), f"{len(moments)} captions")],
        [
            f"One round. The peer is scaled from {len(sample)} frames, and its time leaves out loading and decoding.",
            "Stages, summed over videos: " + ", ".join(f"{name} {time:.1f} s" for name, time in stages.items()),
            ours.peak_memory,
        ],
    )


def indexed_for_question(setup: Setup) -> tuple[Path, Path]:
    """The shortest video with enough captioned frames, and a store that holds it."""
    for video in sorted(setup.videos, key=duration_of):
        if duration_of(video) >= 2 * QUESTION_FRAMES:
            index = Command(setup, "index", video)
            index()
            if index.output["videos"][0]["captions"] >= QUESTION_FRAMES:
                return video, index.store
    raise RuntimeError(f"no video has {2 * QUESTION_FRAMES} s or more and {QUESTION_FRAMES} captions")


def compare_question(setup: Setup) -> Comparison:
    video, store = indexed_for_question(setup)
    # `auto` makes further requests to check its evidence, which the peer does not.
    ours = Command(setup, "ask", video, QUESTION, "--no-reply-cache", "--strategy", "frames", start_from=store)
    by_default = Command(setup, "ask", video, QUESTION, "--no-reply-cache", start_from=store)
    ours()
    times = ours.output["shown"]["frames"]
    prompt_tokens, length = ours.output["prompt_tokens"], ours.output["reply_tokens"]
    frames = [frame_at(video, time) for time in times]

    peer = peer_torch.SmolVlm(SMOLVLM.folder(*TOKENIZER_FILES))
    text = "".join(f"\nFrame from {time // 60:02.0f}:{int(time) % 60:02}:{peer_torch.IMAGE}" for time in times)
    text += f"\n\n{QUESTION}"
    # One-token words stand for the rest of vidask's prompt, such as the speech.
    prompt = peer.prompt(" the" * (prompt_tokens - len(peer.prompt(text))) + text)
    peer.reply(peer.prompt(peer_torch.IMAGE), stretched(frames[:1]), 2)

    def ask_peer() -> float:
        return timed(lambda: peer.reply(prompt, stretched(frames), length))

    seconds = medians({"vidask": ours, "auto": by_default, peer.name: ask_peer}, setup.rounds, warm_up=False)
    return Comparison(
        f"`ask` with {len(frames)} frames of an indexed video",
        Side("vidask", seconds["vidask"], f"{prompt_tokens} tokens in, {length} out"),
        [Side(peer.name, seconds[peer.name], f"{len(prompt)} tokens in, {length} out")],
        [
            f"On {video.name}. The peer starts with its model loaded and the frames decoded, and encodes them; vidask has their encodings stored.",
            f"With --strategy frames. The default, auto, takes {seconds['auto']:.2f} s.",
            ours.peak_memory,
        ],
    )


def measure_start(setup: Setup) -> list[Figure]:
    def first_token() -> None:
        with Driver(setup.threads, isa=setup.isa) as driver:
            driver.chat(SMOLVLM.preset, np.zeros(0, np.uint8), [{"parts": ["Hello"], "length": 1}])

    def show_help() -> None:
        subprocess.check_output([PROGRAMS / "vidask", "--help"])

    seconds = medians({"help": lambda: timed(show_help), "model": lambda: timed(first_token)}, 9)
    return [
        Figure("`vidask --help`", f"{seconds['help'] * 1000:.0f} ms"),
        Figure("A new process loads the packed model, writes one token and ends", f"{seconds['model']:.2f} s"),
    ]
