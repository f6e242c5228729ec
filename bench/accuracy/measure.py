#!/usr/bin/env python3
"""Prints the figures of docs/accuracy.md for the sample videos. Runs that are already in --out are not repeated."""

import argparse
import json
import math
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
LONGEST_EVIDENCE = 5
Record = dict[str, Any]


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.program: str = arguments.vidask
        self.videos: Path = arguments.videos
        self.out: Path = arguments.out
        self.common = ["--store", str(arguments.store or self.out / "store"), *arguments.also.split()]
        self.samples = self.videos / "questions.jsonl"

    def call(self, *words: str | Path) -> Record:
        command = [self.program, *map(str, words), "--json", *self.common]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def run(self, name: str, questions: Path, *options: str | Path) -> list[Record]:
        """Prints the run's accuracy, and gives its answers."""
        self.call("eval", questions, "--videos", self.videos, "--out", self.out / name, *options)
        command = [self.program, "score", str(self.out / name), "--json"]
        scores = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        kinds = ", ".join(f"{kind} {each['correct']}/{each['count']}" for kind, each in scores["by_type"].items())
        low, high = scores["interval"]
        print(f"{name}: {scores['correct']}/{scores['count']} ({low:.0f} to {high:.0f}%); {kinds}")
        return read_lines(self.out / name / "answers.jsonl")


def read_lines(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def share(hits: int, count: int) -> str:
    """With Wilson's 95% interval."""
    z2 = 1.96**2
    reach = math.sqrt(z2 * (hits * (count - hits) / count + z2 / 4))
    low, high = ((hits + z2 / 2 + side * reach) / (count + z2) for side in (-1, 1))
    return f"{hits}/{count}, {hits / count:.0%} ({100 * low:.0f} to {100 * high:.0f}%)"


def overlaps(start: float, end: float, answer: Record) -> bool:
    return any(start < s["end"] and s["start"] < end for s in answer["true_spans"])


def is_hit(start: float, end: float, answer: Record) -> bool:
    return end - start <= LONGEST_EVIDENCE and overlaps(start, end, answer)


def print_evidence(answers: list[Record]) -> None:
    finding = [answer for answer in answers if "finding" in answer["types"]]
    firsts = [(answer["evidence"][0], answer) for answer in finding if answer["evidence"]]
    hits = sum(is_hit(first["start"], first["end"], answer) for first, answer in firsts)
    # As long as the evidence, or as a hit may be, anywhere in the video.
    draws, rng, by_chance = 2000, random.Random(0), 0
    for first, answer in firsts:
        length = min(first["end"] - first["start"], LONGEST_EVIDENCE)
        for _ in range(draws):
            start = rng.uniform(0, answer["duration"] - length)
            by_chance += overlaps(start, start + length, answer)
    print(f"  evidence: {share(hits, len(finding))}; a random moment: {by_chance / draws / len(finding):.0%}")


def baselines(bench: Bench) -> None:
    bench.run("blind", bench.samples, "--strategy", "blind")
    print_evidence(bench.run("standard", bench.samples, "--strategy", "standard"))
    bench.run("even", bench.samples, "--strategy", "frames", "--frames", "16", "--pick", "linspace")


def auto(bench: Bench) -> None:
    print_evidence(bench.run("auto", bench.samples))


def held_out(bench: Bench) -> None:
    print_evidence(bench.run("held-out", HERE / "held_out.jsonl"))


def yes_no(bench: Bench) -> None:
    bench.run("yes-no", HERE / "yes_no.jsonl")


def not_shown(bench: Bench) -> None:
    questions = read_lines(HERE / "not_shown.jsonl")
    readings = [bench.call("ask", bench.videos / each["video"], each["question"])["reading"] for each in questions]
    print(f"not shown: {share(readings.count('not_shown'), len(readings))}")


def sampling(bench: Bench) -> None:
    for method in ("adaptive", "dense"):
        videos = bench.call("index", bench.videos, "--sampling", method)["videos"]
        print(f"{method}: {sum(video['captions'] for video in videos)} captions")
    bench.run("auto-dense", bench.samples, "--sampling", "dense")


def planted(bench: Bench) -> None:
    folder = bench.out / "planted-input"
    subprocess.run([HERE / "plant_facts.py", folder], check=True)
    answers = bench.run("planted", folder / "questions.jsonl", "--captions", folder / "captions")
    found = sum(is_hit(each["evidence"][0]["start"], each["evidence"][0]["end"], each) for each in answers)
    print(f"  the fact is the first evidence: {share(found, len(answers))}")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__.replace("_", "-"): part for part in (baselines, auto, held_out, yes_no, not_shown, sampling, planted)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, help="the folder of sample videos, with questions.jsonl")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--out", type=Path, default=Path("build/accuracy"))
    parser.add_argument("--store", type=Path, help="by default, one in --out")
    parser.add_argument("--vidask", default="./vidask", help="the program")
    parser.add_argument("--also", default="", help="further options for it, as in --also='--llm smollm2-360m'")
    arguments = parser.parse_args()
    for name in arguments.only:
        PARTS[name](Bench(arguments))


if __name__ == "__main__":
    main()
