"""`vidask eval --strategy frames` against lmms-eval: the same weights, frames and questions, five to a video."""

import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

# Set before the libraries read them.
os.environ["HF_DATASETS_CACHE"] = f"{sys.prefix}/datasets"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
os.environ["TRANSFORMERS_VERBOSITY"] = "error"

import torch
from checkpoints import SMOLVLM
from comparison import run_vidask
from lmms_eval.api.task import ConfigurableMessagesTask
from lmms_eval.evaluator import simple_evaluate
from lmms_eval.models.chat.huggingface import Huggingface
from lmms_eval.models.model_utils.load_video import read_video
from lmms_eval.tasks import TaskManager
from peer_torch import fastest_type, type_name
from PIL import Image
from transformers import AutoModelForImageTextToText

TARGET = 8
Row = dict[str, Any]


def chosen_rows(questions: Path, videos: int, per_video: int) -> list[Row]:
    """From the smallest MP4 files, which is kindest to the peer: it decodes a video again for each question, and for
    other containers holds every frame in memory."""
    by_video = defaultdict(list)
    for row in map(json.loads, questions.read_text().splitlines()):
        if row.get("options") and row["video"].endswith(".mp4"):
            path = str(questions.resolve().parent / row["video"])
            by_video[path].append(
                {name: row[name] for name in ("id", "question", "options", "answer")} | {"video": path}
            )
    groups = [rows[:per_video] for rows in map(by_video.__getitem__, sorted(by_video, key=os.path.getsize))]
    groups = [rows for rows in groups if len(rows) == per_video][:videos]
    if len(groups) < videos:
        sys.exit(f"only {len(groups)} MP4 videos in {questions} have {per_video} questions")
    return [row for rows in groups for row in rows]


class UntiledProcessor:
    """One tile for each frame. It also drops the wrapper's empty lists of videos and sounds, which SmolVLM refuses."""

    def __init__(self, processor: Any) -> None:
        processor.image_processor.do_image_splitting = False
        processor.image_processor.size = processor.image_processor.max_image_size
        self._processor = processor
        self.apply_chat_template = processor.apply_chat_template
        self.batch_decode = processor.batch_decode

    def __call__(self, text: list[str], images: list[Image.Image], **_: object) -> Any:
        return self._processor(text=text, images=[images], return_tensors="pt")


def load_peer() -> Huggingface:
    """lmms-eval has no wrapper for SmolVLM, and its general one loads the model without its head."""
    folder = SMOLVLM.folder("*.json", "merges.txt")
    peer = Huggingface(pretrained=str(folder), device="cpu", device_map="cpu")
    peer._model = AutoModelForImageTextToText.from_pretrained(folder, dtype=fastest_type()).eval()
    peer.processor = UntiledProcessor(peer.processor)
    return peer


def peer_choices(peer: Huggingface, questions: Path, frames: int) -> dict[str, int | None]:
    choices: dict[str, int | None] = {}

    def text_of(row: Row, *_: object) -> str:
        options = "".join(f"{chr(65 + i)}. {option}\n" for i, option in enumerate(row["options"]))
        return f"{row['question']}\n{options}Answer with the letter only."

    def messages_of(row: Row, *_: object) -> list[Row]:
        images = [
            {"type": "image", "url": Image.fromarray(frame)} for frame in read_video(row["video"], num_frm=frames)
        ]
        return [{"role": "user", "content": [*images, {"type": "text", "text": text_of(row)}]}]

    def result_of(row: Row, replies: list[str]) -> dict[str, bool]:
        letter = re.search(r"\b[A-Z]\b", replies[0])
        choices[row["id"]] = ord(letter[0]) - 65 if letter else None
        return {"acc": choices[row["id"]] == row["answer"]}

    task = ConfigurableMessagesTask(
        config={
            "task": "five_a_video",
            "dataset_path": "json",
            "dataset_kwargs": {"data_files": {"test": str(questions)}},
            "test_split": "test",
            "output_type": "generate_until",
            "doc_to_text": text_of,
            "doc_to_messages": messages_of,
            "doc_to_target": "answer",
            "process_results": result_of,
            "generation_kwargs": {"max_new_tokens": 16, "temperature": 0},
            "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
        }
    )
    with torch.inference_mode():
        tasks = TaskManager(include_defaults=False)
        simple_evaluate(model=peer, tasks=[task], task_manager=tasks, bootstrap_iters=0, log_samples=False)
    return choices


def our_choices(questions: Path, frames: int, threads: int) -> dict[str, int | None]:
    """In a new process with an empty store, so that nothing is cached."""
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch, "run")
        arguments = ["eval", questions, "--strategy", "frames", "--frames", frames, "--out", run]
        run_vidask(arguments, Path(scratch, "store"), threads, None)
        return {row["id"]: row["choice"] for row in map(json.loads, (run / "answers.jsonl").read_text().splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/eval/run", description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file in JSON Lines, beside its videos")
    parser.add_argument("--videos", type=int, default=3)
    parser.add_argument("--per-video", type=int, default=5)
    parser.add_argument("--frames", type=int, default=16)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    rows = chosen_rows(arguments.questions, arguments.videos, arguments.per_video)

    with tempfile.TemporaryDirectory() as scratch:
        first, questions = Path(scratch, "first.jsonl"), Path(scratch, "questions.jsonl")
        first.write_text(json.dumps(rows[0]) + "\n")
        questions.write_text("".join(json.dumps(row) + "\n" for row in rows))
        # Untimed: the peer's imports, loading and first call, and the packing of our weights.
        peer_choices(load_peer(), first, 1)
        peer = load_peer()  # An evaluation unloads its model.
        our_choices(first, 1, arguments.threads)

        start = time.perf_counter()
        ours = our_choices(questions, arguments.frames, arguments.threads)
        middle = time.perf_counter()
        theirs = peer_choices(peer, questions, arguments.frames)
        seconds = {"vidask": middle - start, f"lmms-eval {type_name()}": time.perf_counter() - middle}

    print(f"{len(rows)} questions on {arguments.videos} videos, {arguments.frames} frames, {arguments.threads} threads")
    for (name, taken), choices in zip(seconds.items(), (ours, theirs), strict=True):
        right = sum(choices[row["id"]] == row["answer"] for row in rows)
        print(f"{name:16}{taken:8.1f} s{taken / len(rows):8.2f} s a question{right:4} right")
    our_seconds, their_seconds = seconds.values()
    print(f"{their_seconds / our_seconds:.1f}x the throughput (target {TARGET}x)")
    print(f"the same choice on {sum(ours[key] == theirs[key] for key in ours)} of {len(rows)}")
    sys.exit(their_seconds < TARGET * our_seconds)


if __name__ == "__main__":
    main()
