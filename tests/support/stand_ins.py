"""Made-up datasets and services, for running the commands of the docs as they are written."""

import hashlib
import json
import os
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from support.benchmarks import make_video
from support.loopback import Loopback
from support.program import PROGRAM, run

OPTIONS = ["a cup", "a dog", "a hat", "a map", "a pen"]
COMMIT = "a" * 40
Answer = tuple[int, dict[str, str], bytes]


def videoads_rows() -> list[dict[str, object]]:
    return [
        {
            "question_id": f"q{i}",
            "video_name": f"ad{i % 2}.mp4",
            "videoID": f"ad{i % 2}",
            "question": f"What is sold in part {i}?",
            "options": [f"{letter}. {text}" for letter, text in zip("ABCD", OPTIONS, strict=False)],
            "answer": "ABCD"[i % 4],
            "type": ["Finding", "Summary", "Reasoning"][i % 3],
            "hints": "1. Who is there? 2. What do they hold?",
        }
        for i in range(6)
    ]


class Services(Loopback):
    """OpenAI, Ollama, Anthropic, Gemini and the hub at one address. A reply follows from the request alone."""

    def answer(self, request: BaseHTTPRequestHandler, body: bytes) -> Answer:
        if "/datasets/" in request.path:
            return self.hub(request.path)
        if request.path.startswith(("/upload/", "/v1beta/files/")):
            file = {"file": {"name": "files/1"}, "state": "ACTIVE", "uri": f"{self.url}/v1beta/files/1"}
            return 200, {"X-Goog-Upload-URL": f"{self.url}/upload/1?part=1"}, json.dumps(file).encode()
        text = self.reply(body)
        for_every_provider = {
            "choices": [{"message": {"content": text}, "finish_reason": "stop"}],
            "candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": "STOP"}],
            "message": {"content": text},
            "done": True,
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
        }
        return 200, {"Content-Type": "application/json"}, json.dumps(for_every_provider).encode()

    @staticmethod
    def reply(body: bytes) -> str:
        number = int(hashlib.sha256(body).hexdigest()[:6], 16)
        if b"[first, last]" in body:
            return "[1, 2]"
        return f"Someone holds up {OPTIONS[number % 5]}.\nAnswer: {'ABCD'[number % 4]}"

    @staticmethod
    def hub(path: str) -> Answer:
        files = [{"rfilename": f"{split}.json"} for split in ("test", "cot")]
        content = json.dumps({"sha": COMMIT, "siblings": files} if "/api/" in path else videoads_rows()).encode()
        return 200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(content).hexdigest()}, content


def egoschema_files() -> dict[str, object]:
    ids = [f"clip-{i}" for i in range(8)]
    options = {f"option {i}": text for i, text in enumerate(OPTIONS)}
    questions = {name: {"q_uid": name, "question": f"What does C hold in {name}?"} | options for name in ids}
    captions = {name: [f"#C C picks up {text}" for text in OPTIONS * 2] for name in ids}
    example = {"question": "What is held?", "truth": 1} | dict(enumerate(OPTIONS))
    files = {
        "subset_anno": {name: questions[name] | {"truth": i % 5} for i, name in enumerate(ids)},
        "few_shot_6": dict.fromkeys(ids[:6], example),
        "categories": [[i, name, "", [1 + i % 5]] for i, name in enumerate(ids)],
    }
    files |= dict.fromkeys(["lavila_subset", "blip2_fullset"], captions)
    full_set = {"questions.json": list(questions.values()), "all_captions.json": captions}
    return full_set | {f"data/egoschema/{name}.json": content for name, content in files.items()}


def next_csv(first_column: str, answer: object, more_columns: str = "") -> str:
    more_cells = ",1" * more_columns.count(",")
    rows = [
        f"{video},300,640,480,what is held,{answer},{number},{kind},{','.join(OPTIONS)}{more_cells}\n"
        for video in (101, 102)
        for number, kind in enumerate(["CW", "TN", "DO"])
    ]
    header = f"{first_column},frame_count,width,height,question,answer,qid,type,a0,a1,a2,a3,a4{more_columns}\n"
    return header + "".join(rows)


def make_downloads(folder: Path) -> None:
    """What docs/papers.md has its reader download."""
    spans = {"duration": 10, "fps": 30, "location": {number: [[1, 4]] for number in range(3)}}
    files = egoschema_files() | {
        "data/nextqa/val.csv": next_csv("video", 1),
        "data/intentqa/test.csv": next_csv("video_id", 1, ",action,lemma,lemma_id"),
        "data/nextgqa/test.csv": next_csv("video_id", OPTIONS[1]),
        "data/nextgqa/gsub_test.json": dict.fromkeys((101, 102), spans),
        "data/nextqa/llava1.5_fps1.json": dict.fromkeys((101, 102), OPTIONS * 2),
        "data/nextqa/durations.json": dict.fromkeys((101, 102), 10),
        "standard_qa.json": {"clip-0": {"uid": "clip-0", "pred": 0, "response": "A"}},
        "VideoAds/auto_subtitle/ad0.txt": "1\n00:00:00,000 --> 00:00:02,000\nBuy a cup.\n",
        "VideoAds/auto_subtitle/ad1.txt": "1\n00:00:00,000 --> 00:00:02,000\nBuy a hat.\n",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    clip = make_video(folder / "videos/clip-0.mp4", 1, sound=False)
    for i in range(1, 8):
        (folder / f"videos/clip-{i}.mp4").symlink_to(clip)
    for i in range(2):
        make_video(folder / f"VideoAds/ad{i}.mp4", 3 + i)


def environment(folder: Path, url: str) -> dict[str, str]:
    """No key goes with it. The made-up dataset stays out of the user's cache, from which the models are borrowed."""
    run("models", "fetch")
    (folder / "config.toml").write_text("threads = 1\n")
    home = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))
    (folder / "hub").mkdir()
    for model in Path(os.environ.get("HF_HUB_CACHE", home / "hub")).glob("models--*"):
        (folder / "hub" / model.name).symlink_to(model)
    addresses = ["OPENAI_BASE_URL", "OLLAMA_HOST", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "HF_ENDPOINT"]
    return dict.fromkeys(addresses, url) | {
        "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}",
        "HOME": str(Path.home()),
        "HF_HOME": str(folder),
        "XDG_DATA_HOME": str(folder),
        "VIDASK_CONFIG": str(folder / "config.toml"),
    }
