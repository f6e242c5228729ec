"""Small benchmarks, as question files and as projects."""

import json

from support.program import run
from support.videos import H264, ffmpeg

COLOURS = ["Red", "Green", "Blue", "White"]


def make_video(path, seconds, sound=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    tone = f";sine=440:d={seconds}" if sound else ""
    ffmpeg("-filter_complex", f"testsrc=s=160x90:r=10:d={seconds}{tone}", *H264, "-metadata", "title=secret", path)
    return path


def question(number, video, **more):
    text = f"Which colour comes in place {number}?"
    return {"id": f"secret-{number}", "video": video, "question": text, "options": COLOURS, "answer": number % 4} | more


def write_questions(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def make_project(folder, videos, rows, by_model=()):
    """All its questions are accepted. Those of `by_model` are a model's."""
    run("curate", "collect", folder, videos)
    run("curate", "import", folder, write_questions(folder.parent / "by-people.jsonl", rows), "--by", "Annika")
    if by_model:
        drafts = write_questions(folder.parent / "by-model.jsonl", by_model)
        run("curate", "import", folder, drafts, "--by", "/home/annika/models/tiny", "--model-labelled")
    run("curate", "accept", folder, "--all", "--by", "Annika")
    return folder


def blind_run(questions, out):
    """A real model's run, which reads no video."""
    model = ["--llm", "smolvlm-256m", "--strategy", "blind", "--threads", 1]
    run("eval", questions, *model, "--store", out.parent / "store", "--out", out)
    return [json.loads(line) for line in (out / "answers.jsonl").read_text().splitlines()]
