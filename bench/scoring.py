"""Times `vidask score` on made-up questions and predictions, from the start of the process to its end."""

import argparse
import csv
import json
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

WORDS = ["why", "did", "the", "child", "lift", "a", "green", "cup", "after", "walking", "towards", "kitchen", "door"]


def write_files(folder: Path, count: int) -> None:
    rng = random.Random(0)
    questions: list[dict[str, Any]] = []
    for i in range(count):
        video = str(4_000_000_000 + i // 8)
        questions.append(
            {
                "id": f"{video}_{i % 8}",
                "video": video,
                "question": " ".join(rng.choices(WORDS, k=12)),
                "options": [" ".join(rng.choices(WORDS, k=3)) for _ in range(5)],
                "answer": rng.randrange(5),
                "type": rng.choice(["CW", "CH", "TN", "TC", "DL"]),
                "spans": [[rng.randrange(100) / 10, 10 + rng.randrange(100) / 10]],
            }
        )
    (folder / "questions.jsonl").write_text("".join(json.dumps(each) + "\n" for each in questions))
    with (folder / "next.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["video", "question", "answer", "qid", "type", "a0", "a1", "a2", "a3", "a4"])
        for i, each in enumerate(questions):
            table.writerow([each["video"], each["question"], each["answer"], i % 8, each["type"], *each["options"]])
    by_id = {
        "choices": {each["id"]: {"prediction": rng.randrange(5), "answer": each["answer"]} for each in questions},
        "replies": {each["id"]: f"From the video, the answer is ({rng.choice('ABCDE')})." for each in questions},
        "spans": {each["id"]: [rng.random() * 10, 10 + rng.random() * 10] for each in questions},
    }
    for name, content in by_id.items():
        (folder / f"{name}.json").write_text(json.dumps(content))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/release/bin/vidask")
    parser.add_argument("--count", type=int, default=100_000)
    arguments = parser.parse_args()
    cases = {
        "NExT-QA CSV, choices": ["next.csv", "--predictions", "choices.json"],
        "NExT-QA CSV, raw replies": ["next.csv", "--predictions", "replies.json"],
        "JSON Lines, choices and spans": ["questions.jsonl", "--predictions", "choices.json", "--spans", "spans.json"],
    }
    with tempfile.TemporaryDirectory() as folder:
        # Elsewhere, since a child of this process would report this process's peak of memory if that were higher.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write_files, Path(folder), arguments.count).result()
        for name, files in cases.items():
            runs = []
            for _ in range(3):
                start = time.perf_counter()
                command = [arguments.program.resolve(), "score", *files, "--json"]
                with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
                    assert process.stdout
                    scores = json.load(process.stdout)
                    _, status, usage = os.wait4(process.pid, 0)
                assert status == 0, scores
                runs.append((time.perf_counter() - start, usage.ru_utime + usage.ru_stime))
                assert (scores["count"], scores["missing"], scores["unparsed"]) == (arguments.count, 0, 0)
            walls, cpus = zip(*runs, strict=True)
            print(f"{name}: {min(walls):.2f} s, {min(cpus):.2f} s of CPU (best of 3), {usage.ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main()
