"""Measures how much on-screen text `vidask text` finds, and how much it invents.

Known phrases are drawn over the videos' own footage. Their real titles are compared with screen_text.json, which is
model-labelled; a video that it does not list is taken to show no text.
"""

import argparse
import itertools
import json
import random
import re
import resource
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
from driver import PROGRAMS
from PIL import Image, ImageDraw, ImageFont, ImageStat

LABELS = json.loads(Path(__file__).with_suffix(".json").read_text())
WORDS = [
    "autumn",
    "bakery",
    "bridge",
    "careful",
    "delivery",
    "engine",
    "festival",
    "garden",
    "harvest",
    "island",
    "journey",
    "kitchen",
    "lantern",
    "market",
    "notebook",
    "orchard",
    "premium",
    "quality",
    "river",
    "station",
    "ticket",
    "update",
    "village",
    "weekend",
    "yellow",
    "Zurich",
]
SIZES = (14, 20, 32, 64, 128)
KINDS = ("card", "banner", "outlined", "bare")
WIDTH, HEIGHT, RATE = 1280, 720, 4
SHOWN_SECONDS, GAP_SECONDS = 2, 1


@dataclass
class Screen:
    kind: str
    size: int
    lines: list[str]


def footage(videos: list[Path]) -> Iterator[Image.Image]:
    """Up to 40 s of each video that has no text, in turn."""
    for video in itertools.cycle([video for video in videos if video.name not in LABELS]):
        with av.open(video) as container:
            stream = container.streams.best("video")
            every = round(stream.average_rate / RATE)
            for frame in itertools.islice(container.decode(stream), 0, 40 * RATE * every, every):
                yield frame.to_image(width=WIDTH, height=HEIGHT)


def make_screens(chance: random.Random) -> list[Screen]:
    def phrase(words: int) -> str:
        return chance.choice([str.upper, str.title, str.lower])(" ".join(chance.sample(WORDS, words)))

    screens = [Screen("slide", size, [phrase(6) for _ in range(8)]) for size in SIZES[:3]]
    for kind, size in itertools.product(KINDS, SIZES):
        price = f"${chance.randrange(5, 400)}.{chance.randrange(10, 100)}"
        screens += [Screen(kind, size, [text]) for text in (phrase(1), phrase(1 if size > 64 else 3), price)]
    chance.shuffle(screens)
    return screens


def draw(screen: Screen, frames: list[Image.Image], fonts: list[Path], chance: random.Random) -> None:
    font = ImageFont.truetype(chance.choice(fonts), screen.size)
    text, spacing = "\n".join(screen.lines), screen.size // 2
    _, _, width, height = ImageDraw.Draw(frames[0]).textbbox((0, 0), text, font, spacing=spacing)
    x, y = chance.randrange(10, max(11, WIDTH - int(width) - 10)), chance.randrange(10, HEIGHT - int(height) - 10)
    box = (x - spacing, y - spacing, x + width + spacing, y + height + spacing)
    dark = screen.kind != "outlined" and ImageStat.Stat(frames[0].crop(box).convert("L")).mean[0] > 128
    for frame in frames:
        pen = ImageDraw.Draw(frame)
        if screen.kind in ("slide", "card", "banner"):
            pen.rectangle(box if screen.kind == "banner" else (0, 0, WIDTH, HEIGHT), "#f4ecd0" if dark else "#204888")
        outline = max(1, screen.size // 16) if screen.kind == "outlined" else 0
        pen.text(
            (x, y), text, "black" if dark else "white", font, spacing=spacing, stroke_width=outline, stroke_fill="black"
        )


def generate(path: Path, screens: list[Screen], videos: list[Path], fonts: list[Path], chance: random.Random) -> None:
    scenes = footage(videos)
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", RATE, {"crf": "24", "preset": "veryfast"}, width=WIDTH, height=HEIGHT)
        for screen in screens:
            frames = list(itertools.islice(scenes, (SHOWN_SECONDS + GAP_SECONDS) * RATE))
            draw(screen, frames[: SHOWN_SECONDS * RATE], fonts, chance)
            for frame in frames:
                container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())


def read(video: Path, threads: int) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as store:
        command = [str(PROGRAMS / "vidask"), "text", str(video), "--json", "--store", store, "--threads", str(threads)]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["segments"]


def plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def during(segments: list[dict[str, Any]], start: float, end: float) -> str:
    return " ".join(segment["text"] for segment in segments if segment["start"] < end and segment["end"] > start)


def score_generated(screens: list[Screen], segments: list[dict[str, Any]]) -> None:
    found: Counter[tuple[str, int]] = Counter()
    total: Counter[tuple[str, int]] = Counter()
    words = wrong = gaps = 0
    for number, screen in enumerate(screens):
        start = number * (SHOWN_SECONDS + GAP_SECONDS)
        text = during(segments, start, start + SHOWN_SECONDS)
        total[screen.kind, screen.size] += len(screen.lines)
        found[screen.kind, screen.size] += sum(plain(line) in plain(text) for line in screen.lines)
        words += len(text.split())
        wrong += sum(plain(word) not in plain("".join(screen.lines)) for word in text.split())
        gaps += bool(during(segments, start + SHOWN_SECONDS, start + SHOWN_SECONDS + GAP_SECONDS))
        if plain(text) != plain("".join(screen.lines)):
            print(f"  {start} s, {screen}: {text!r}")
    for kind in ("slide", *KINDS):
        print(
            f"{kind:9}", *(f"{size} px: {found[kind, size]}/{total[kind, size]}" for size in SIZES if total[kind, size])
        )
    print(f"drawn lines: {found.total()} of {total.total()} read exactly; {wrong} of {words} words wrong")
    print(f"gaps with text: {gaps} of {len(screens)}")


def score_real(videos: list[Path], threads: int) -> None:
    found = total = invented = 0
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    for video in videos:
        segments = read(video, threads)
        labels = LABELS.get(video.name, {"text_during": [], "phrases": []})
        for time, phrase in labels["phrases"]:
            text = during(segments, time - 1.5, time + 1.5)
            total += 1
            found += plain(phrase) in plain(text)
            if plain(phrase) not in plain(text):
                print(f"  missed in {video.name}: {phrase!r}")
        for segment in segments:
            if not any(during([segment], start, end) for start, end in labels["text_during"]):
                invented += 1
                print(f"  invented in {video.name}: {segment}")
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    print(
        f"real phrases: {found} of {total} read exactly; {invented} segments where there is no text; {seconds:.0f} CPU s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, help="a folder")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts/truetype/liberation"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--drawn", type=Path, help="keep the video of drawn text here, and use it again")
    arguments = parser.parse_args()
    videos = sorted(path for path in arguments.videos.iterdir() if path.suffix in (".mp4", ".webm"))
    chance = random.Random(arguments.seed)
    screens = make_screens(chance)
    with tempfile.TemporaryDirectory() as folder:
        drawn = arguments.drawn or Path(folder, "drawn.mp4")
        if not drawn.exists():
            generate(drawn, screens, videos, sorted(arguments.fonts.glob("*.ttf")), chance)
        score_generated(screens, read(drawn, arguments.threads))
    score_real(videos, arguments.threads)


if __name__ == "__main__":
    main()
