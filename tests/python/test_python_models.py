"""Callables as models."""

import re
import threading

import pytest
import vidask
from support.own_models import CAPTIONER, LLM, PICTURE_ONLY, choose, describe, shape_in
from support.videos import make_scenes

pytestmark = pytest.mark.filterwarnings("ignore:.*has no identity")
SHAPES = ["A red circle."] * 2 + ["A blue square."] * 2 + ["A yellow triangle."] * 2


def captions(engine, video, captioner, **settings):
    return [each.text for each in engine.captions(video, captioner=captioner, sampling="dense", **settings).segments]


def answer(engine, video, llm, **settings):
    return engine.ask(video, "What?", llm=llm, strategy="blind", **settings).answer


class Failing:
    """Raises `failure` in place of one reply."""

    def __init__(self, function, at, failure):
        self.function, self.at, self.failure, self.calls = function, at, failure, 0

    def __call__(self, request):
        self.calls += 1
        if self.calls == self.at:
            raise self.failure
        return self.function(request)


def test_a_captioner_and_an_llm_answer_together(engine, scenes):
    options = ["red", "blue", "yellow"]
    result = engine.ask(scenes, "What colour is the square?", options, captioner=describe, llm=choose, **PICTURE_ONLY)
    assert (result.choice, result.evidence[0].text) == (1, "A blue square.")


def test_a_captioner_gets_shared_frames_and_the_settings_on_the_callers_thread(engine, scenes):
    seen = []

    def keep(request):
        seen.append((request, threading.current_thread()))
        return describe(request)

    model = vidask.Model(keep, image_size=160)
    assert captions(engine, scenes, model, clip_frames=4, caption_prompt="Tell.", caption_tokens=9) == SHAPES
    assert engine.stored().videos[0].image_bytes == 0
    engine.close()
    request, thread = seen[0]
    assert (request.prompt, request.max_tokens, thread) == ("Tell.", 9, threading.current_thread())
    assert [(frame.shape, shape_in(frame)) for frame in request.frames] == [((90, 160, 3), "red circle")] * 4
    assert not request.frames[0].flags.owndata and not request.frames[0].flags.writeable
    assert [part["type"] for part in request.chat[0]["content"]] == ["text"] + ["image"] * 4


def test_a_video_model_is_shown_frames_or_the_file(engine, scenes):
    def watch(request):
        return ", ".join(map(shape_in, request.frames)) or f"{request.video.name} {request.range} {request.fps}"

    shown = engine.ask(scenes, "What?", llm=watch, strategy="frames", frames=3, pick="middles")
    assert shown.answer == "red circle, blue square, yellow triangle"
    whole = vidask.Model(watch, takes_video=True)
    assert engine.ask(scenes, "What?", llm=whole, strategy="video", to=4, fps=2).answer == "scenes.mp4 (0.0, 4.0) 2.0"


def test_batches_are_filled_across_videos(engine, scenes, tmp_path):
    other = make_scenes(tmp_path / "other.mp4", seconds_each=1)
    sizes = []

    def describe_all(requests):
        sizes.append(len(requests))
        return map(describe, requests)

    model = vidask.BatchModel(describe_all, batch_size=4, identity="batched")
    engine.index([scenes, other], captioner=model, **PICTURE_ONLY)
    assert captions(engine, scenes, model) == SHAPES
    assert captions(engine, other, model) == SHAPES[::2]
    assert sizes == [4, 4, 1]


def test_the_surest_sample_is_kept_and_tokens_are_counted(engine, scenes):
    def sample(request):
        assert (request.temperature, request.top_p) == (0.7, 0.95)
        surety = -1 - abs(request.seed - 1)
        return vidask.Reply(f"Sample {request.seed}.", log_probability=surety, prompt_tokens=10, reply_tokens=2)

    track = engine.captions(scenes, captioner=sample, sampling="dense", caption_samples=3, to=1)
    assert (track.segments[0].text, track.usage.prompt_tokens, track.usage.reply_tokens) == ("Sample 1.", 30, 6)


def test_with_no_identity_a_function_whose_state_changed_gets_nothing_stale(engine, scenes):
    weights = ["First."]

    def changing(request):
        return weights[0]

    assert (captions(engine, scenes, changing)[0], answer(engine, scenes, changing)) == ("First.", "First.")
    weights[0] = "Second."
    with pytest.warns(vidask.VidaskWarning, match="changing has no identity"):
        assert (captions(engine, scenes, changing)[0], answer(engine, scenes, changing)) == ("Second.", "Second.")


def test_an_identity_decides_what_is_reused(engine, scenes):
    def saying(text, identity):
        model = vidask.Model(lambda request: text, identity=identity)
        # Other service settings make the engine wrap the model again.
        return {captions(engine, scenes, model)[0], *(answer(engine, scenes, model, retries=n) for n in (1, 2))}

    assert saying("First.", "a, b") == {"First."}
    assert saying("Second.", "a; b") == {"Second."}
    engine.close()
    assert saying("Third.", "a, b") == {"First."}


def test_functions_of_one_name_are_swept_apart(engine, questions, tmp_path):
    models = [lambda request, letter=letter: letter for letter in "AB"]
    runs = engine.evaluate(questions, out=tmp_path / "runs", strategy="blind", llm=models).runs
    assert [[place.chosen for place in run.positions] for run in runs] == [[3, 0, 0], [0, 3, 0]]
    with pytest.raises(vidask.UsageError, match="give each its own"):
        engine.evaluate(questions, out=tmp_path / "more", llm=[vidask.Model(each, identity="x") for each in models])


@pytest.mark.parametrize("failure", [MemoryError("GPU"), KeyboardInterrupt(), StopIteration(), vidask.BadInputError()])
def test_an_exception_arrives_as_itself_and_finished_captions_are_kept(engine, scenes, failure):
    function = Failing(describe, 4, failure)
    with pytest.raises(type(failure)) as caught:
        engine.index(scenes, captioner=vidask.Model(function, identity="failing"), **PICTURE_ONLY)
    assert caught.value is failure
    assert captions(engine, scenes, vidask.Model(function, identity="failing")) == SHAPES
    assert function.calls == 7


def test_a_run_that_failed_resumes_under_the_identity_that_its_error_gives(engine, questions, tmp_path):
    function = Failing(choose, 3, RuntimeError())
    settings = {"out": tmp_path / "run", "strategy": "standard", "captioner": CAPTIONER, **PICTURE_ONLY}
    with pytest.raises(RuntimeError) as caught:
        engine.evaluate(questions, llm=function, **settings)
    with pytest.raises(vidask.UsageError, match="the llm was"):
        engine.evaluate(questions, llm=LLM, **settings)
    identity = re.search(r'identity="(.*)"', caught.value.__notes__[-1])[1]
    result = engine.evaluate(questions, llm=vidask.Model(function, identity=identity), **settings)
    assert (result.kept, result.correct, function.calls) == (2, 3, 4)


@pytest.mark.parametrize(
    ("model", "kind", "message"),
    [
        (lambda request: None, TypeError, "must return a str or a vidask.Reply, not None"),
        (vidask.BatchModel(lambda requests: "text"), TypeError, "a reply for each request"),
        (vidask.BatchModel(lambda requests: ["One."]), vidask.UsageError, "1 replies to 6 requests"),
        (vidask.BatchModel(list, batch_size=0), vidask.UsageError, "batch_size must be from 1"),
        (vidask.Model(describe, identity=""), vidask.UsageError, "identity is empty"),
        (vidask.Model(describe, sees=False), vidask.UsageError, "reads only text"),
    ],
)
def test_a_faulty_model_gets_a_clear_error(engine, scenes, model, kind, message):
    with pytest.raises(kind, match=message):
        captions(engine, scenes, model)


@pytest.mark.parametrize("reply", ["", "and then " * 100, "<think>Hm, a"])
def test_an_unusable_reply_is_not_stored(engine, scenes, reply):
    with pytest.warns(vidask.VidaskWarning, match="no usable caption"):
        assert captions(engine, scenes, vidask.Model(lambda request: reply, identity="same")) == []
    assert captions(engine, scenes, vidask.Model(describe, identity="same")) == SHAPES


def test_reasoning_and_broken_characters_are_left_out(engine, scenes):
    assert answer(engine, scenes, lambda request: "<think>Hm.</think>\n Café \ud800 ") == "Café ?"
