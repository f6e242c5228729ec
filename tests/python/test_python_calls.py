"""Each call gives what the command line gives, in the types that it declares."""

import json
import pickle
import re
import runpy
import shutil
import subprocess
import sys
import types
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import numpy as np
import pytest
import vidask
from support.own_models import CAPTIONER, LLM, PICTURE_ONLY, shape_in
from support.program import json_of, run
from support.videos import ffmpeg
from vidask._lmms_task import read_messages, split_prompt
from vidask._record import Record

ROOT = Path(__file__).parents[2]
OWN = {"captioner": CAPTIONER, "llm": LLM, **PICTURE_ONLY}
pytestmark = pytest.mark.filterwarnings("error", "ignore:the model cited no")


def check_type(value, hint):
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Literal:
        assert value in inner
    elif origin is types.UnionType and not isinstance(value, list | dict):
        assert isinstance(value, tuple(get_origin(each) or each for each in inner))
    elif origin is types.UnionType:
        check_type(value, inner[0])
    elif origin in (list, dict):
        assert type(value) is origin
        for item in value.values() if origin is dict else value:
            check_type(item, inner[-1])
    else:
        assert type(value) is hint
        if isinstance(value, Record):
            hints = {name: each for name, each in get_type_hints(hint).items() if name != "_forms"}
            assert set(value) == set(hints) - ({"frames", "largest_gap", "closer", "heard"} - set(value))
            for name in value:
                check_type(getattr(value, name), hints[name])


def checked(result):
    check_type(result, type(result))
    assert pickle.loads(pickle.dumps(result)) == result
    return result


def test_a_real_model_answers_as_on_the_command_line(engine, scenes, tmp_path):
    words = []
    question = "What colour is the circle?"
    settings = {"model": "smolvlm-256m", "strategy": "frames", "frames": 1, "pick": "middles", "to": "0:02"}
    result = checked(engine.ask(scenes, question, on_text=words.append, **settings))
    flags = [f"--{name}={value}" for name, value in settings.items()]
    printed = json_of("ask", scenes, question, *flags, "--no-reply-cache", "--store", tmp_path / "store", "--threads=1")
    assert "red" in result.answer.lower()
    assert "".join(words).strip() == result.answer
    assert result | {"timings": None} == printed | {"timings": None}


def test_complexity_is_that_of_the_embeddings_and_of_the_command_line(engine, scenes, tmp_path):
    result = checked(engine.complexity(scenes, window=np.array([1, 3])))
    arguments = ["complexity", scenes, "--window", "1,3", "--store", tmp_path / "store"]
    assert result == json_of(*arguments)
    assert pickle.loads(pickle.dumps(result)).to_csv() == run(*arguments, "--format", "csv").stdout

    embeddings = engine.embeddings(scenes)
    vectors = embeddings.vectors
    assert (vectors.shape, vectors.dtype, vectors.flags.owndata) == ((6, 384), np.float32, False)
    assert embeddings.times.tolist() == [0, 1, 2, 3, 4, 5]
    change = 1 - np.sum(vectors[1:] * vectors[:-1], axis=1)
    by_frame = [change[0], *(change[1:] + change[:-1]) / 2, change[-1]]
    assert result.videos[0].complexity == pytest.approx(100 * np.mean(by_frame), abs=1e-3)


def test_the_calls_on_a_library(engine, scenes, tmp_path):
    timeline = {"captioner": CAPTIONER, **PICTURE_ONLY}
    assert checked(engine.index(scenes.parent, **timeline)).videos[0].captions == 6
    assert "A blue square." in checked(engine.captions(scenes, captioner=CAPTIONER, sampling="dense")).to_srt()
    assert [shot.start for shot in checked(engine.shots(scenes)).segments] == [0, 2, 4]
    subtitles = tmp_path / "said.srt"
    subtitles.write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    assert checked(engine.transcribe(scenes, subtitles=subtitles)).segments[0].text == "Hello"
    assert checked(engine.screen_text(scenes, captioner=CAPTIONER, to=1)).segments == []

    best = checked(engine.search("blue square", limit=1, clips=tmp_path / "clips", **timeline)).results[0]
    assert 2 <= best.start < 4 and Path(best.clip).is_file()
    assert checked(engine.summarize(scenes, **OWN)).chapters[0].start == 0
    file = tmp_path / "columns.csv"
    file.write_text("name,question,type\nwhat,What is shown?,text\n")
    table = checked(engine.table([scenes], file, thumbnails=True, **OWN))
    assert table.videos[0].answers["what"].value.startswith("Some shapes")
    assert "<img" in table.to_html()

    assert [video.path for video in checked(engine.stored()).videos] == [str(scenes)]
    checked(engine.remove(scenes))
    assert engine.stored().videos == []


def test_a_sweep_is_run_scored_and_reported(engine, questions, tmp_path):
    result = engine.evaluate(questions, out=tmp_path / "runs", strategy=["standard", "blind"], **OWN)
    assert [(run.swept["strategy"], checked(run).correct) for run in result.runs] == [("standard", 3), ("blind", 0)]
    with pytest.raises(AttributeError, match="runs"):
        _ = result.accuracy
    assert checked(vidask.score(result.runs[0].folder)) == json_of("score", result.runs[0].folder)
    report = checked(engine.report(tmp_path / "runs"))
    assert report.to_markdown() and report.to_latex() and len(report.runs) == 2
    assert (
        checked(
            engine.evaluate(questions, out=tmp_path / "one", ground=True, ground_by="engine", **OWN)
        ).grounding.count
        == 3
    )


def test_predictions_for_no_question_are_warned_of(questions, tmp_path):
    predictions = tmp_path / "predictions.json"
    predictions.write_text(json.dumps({"circle": "A", "square": "C", "star": "A"}))
    with pytest.warns(vidask.VidaskWarning, match="no question: 1"):
        assert vidask.score(questions, predictions=predictions).correct == 1


def test_frames_come_in_the_order_asked_for_and_outlive_their_result(scenes):
    frames = vidask.frames(scenes, at=[5, "0:01", 3.04, 5, 1e-7])
    assert frames.times.tolist() == [5, 1, 3, 5, 0]
    images = frames.images
    del frames
    assert (images.shape, images.dtype, images.flags.owndata) == ((5, 180, 320, 3), np.uint8, False)
    assert [shape_in(image).split()[0] for image in images] == ["yellow", "red", "blue", "yellow", "red"]
    assert vidask.frames(scenes, fps=2, size=64).images.shape == (12, 36, 64, 3)
    with pytest.warns(vidask.VidaskWarning, match="no frame at 60 s"):
        partial = vidask.frames(scenes, at=[60, 3, 1])
    assert (partial.wanted.tolist(), [*map(shape_in, partial.images)]) == ([3, 1], ["blue square", "red circle"])
    with pytest.raises(vidask.LimitError, match="`size`"):
        vidask.frames(scenes, count=100_000)


def test_frames_are_the_pixels_that_the_command_line_saves(scenes, tmp_path):
    saved = json_of("frames", scenes, "--at", "5,1,5", "--format", "png", "--out", tmp_path)["frames"]
    for frame, image in zip(saved, vidask.frames(scenes, at=[5, 1, 5]).images, strict=True):
        ffmpeg("-i", frame["path"], "-f", "rawvideo", "-pix_fmt", "rgb24", tmp_path / "pixels")
        assert (tmp_path / "pixels").read_bytes() == image.tobytes()


def test_frames_of_a_stream_that_changes_its_size_share_one_array(tmp_path):
    for name, size, start in ("a", "64x48", 0), ("b", "128x72", 1):
        ffmpeg("-f", "lavfi", "-i", f"color=red:s={size}:d=1", "-output_ts_offset", start, tmp_path / f"{name}.ts")
    (tmp_path / "both.ts").write_bytes((tmp_path / "a.ts").read_bytes() + (tmp_path / "b.ts").read_bytes())
    images = vidask.frames(tmp_path / "both.ts", at=[0.5, 1.5]).images
    assert images.shape == (2, 48, 64, 3) and images[..., 0].min() > 200


def test_a_bad_file_fails_alone_with_a_warning_at_the_callers_line(engine, scenes, tmp_path):
    odd = bytes(tmp_path) + b"/caf\xe9.mp4"
    shutil.copy(scenes, odd)
    (tmp_path / "broken.mp4").write_text("no video")
    with pytest.warns(vidask.VidaskWarning, match="broken.mp4") as told:
        result = engine.index([tmp_path / "broken.mp4", odd], captioner=CAPTIONER, **PICTURE_ONLY)
    assert [video.status for video in result.videos] == ["failed", "ok"]
    assert [warning.filename for warning in told] == [__file__]


@pytest.mark.parametrize(
    ("arguments", "settings", "kinds", "message"),
    [
        (["absent.mp4", "What?"], {}, [vidask.NotFoundError, FileNotFoundError], "absent.mp4"),
        ([__file__, "What?"], OWN, [vidask.BadInputError], "test_python_calls.py"),
        (["v.mp4", "What?"], {"max_gap": -1}, [vidask.UsageError, ValueError], "`max_gap` takes a time"),
        (["v.mp4", "What?"], {"frames": 2.5}, [vidask.UsageError], "whole number"),
        (["v.mp4", "What?"], {"from_": -1}, [vidask.UsageError], "`from_` takes"),
        (["v.mp4", "?" * 200_000], {}, [vidask.Error], "100"),
        (["v.mp4", "What?"], {"maxgap": 1}, [TypeError], "did you mean 'max_gap'"),
        (["v.mp4", "What?"], {"model": object()}, [TypeError], "model cannot be"),
        (["v.mp4", "What?", "yes"], {}, [TypeError], "not one str"),
        (["v.mp4", None], {}, [TypeError], "question must be a str"),
        (["v\0.mp4", "What?"], {}, [ValueError], "null"),
        (["v.mp4", "What?"], {"prompt": "a\0b"}, [ValueError], "null"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_errors(engine, arguments, settings, kinds, message):
    with pytest.raises(kinds[0], match=re.escape(message)) as caught:
        engine.ask(*arguments, **settings)
    assert all(isinstance(pickle.loads(pickle.dumps(caught.value)), kind) for kind in kinds)


def test_the_keywords_types_are_those_of_the_option_tables():
    script = runpy.run_path(str(ROOT / "scripts/write_python_options.py"))
    assert script["FILE"].read_text() == script["source"](), "run scripts/write_python_options.py"


def test_mypy_knows_keywords_and_members(tmp_path):
    """Each line that ignores an error must have that error."""
    (tmp_path / "user.py").write_text("""
import vidask
result = vidask.ask("v.mp4", "What?", strategy="frames", from_="1:30", llm=lambda request: request.prompt)
start: float = result.evidence[0].start
result.anwser  # type: ignore[attr-defined]
vidask.index("v.mp4", budgit=3)  # type: ignore[call-arg]
vidask.index("v.mp4", sampling="sparse")  # type: ignore[arg-type]
vidask.Engine(threads=1).evaluate("q.jsonl", frames=[8, 16]).runs[0].accuracy
vidask.ask("v.mp4", "What?", frames=[8, 16])  # type: ignore[arg-type]
""")
    mypy = [sys.executable, "-m", "mypy", "--strict", "--cache-dir=/dev/null", "user.py"]
    done = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "prompt",
    [
        "What is it?\nA. a cat\nB. a dog\nAnswer with the letter.",
        "Question:What is it?\nOption:\n(A) a cat\n(B) a dog\n\nBest option: (",
        "Answer this multiple-choice question with only the letter.\nWhat is it?\nA. a cat\nB. a dog\nThe answer is:",
        "Options:\nA) a cat\nB) a dog\nWhat is it?",
    ],
)
def test_an_lmms_eval_prompt_is_split_into_question_and_options(prompt):
    assert split_prompt(prompt) == ("What is it?", ["a cat", "a dog"])


@pytest.mark.parametrize("prompt", ["Describe it.", "A. Lincoln did what?", "Which?\nA. one\nB. two\nmore\nC. three"])
def test_any_other_lmms_eval_prompt_is_asked_whole(prompt):
    assert split_prompt(prompt) == (prompt, [])


def test_an_lmms_eval_task_must_give_one_video():
    text = {"type": "text", "text": "What?"}
    clip = {"type": "video", "url": {"path": "v.mp4", "video_start": 2, "video_end": 5}}
    assert read_messages([{"role": "user", "content": [clip, text]}]) == ("v.mp4", "What?", {"from_": 2, "to": 5})
    with pytest.raises(vidask.UnsupportedError, match="gives image"):
        read_messages([{"role": "user", "content": [{"type": "image", "url": "i.png"}, text]}])
