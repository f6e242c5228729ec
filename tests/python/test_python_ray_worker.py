"""A Ray worker's own work, which needs no Ray. scripts/ray-cluster tests it on a cluster."""

import vidask
from support.benchmarks import write_questions
from vidask._ray_runs import write_runs
from vidask._ray_worker import Setup, Worker


def test_a_worker_returns_what_it_made_and_redoes_none_of_it(scenes, tmp_path):
    requests = []
    model = vidask.Model(lambda request: requests.append(request) or "A shape.", identity="shapes")
    settings = {"sampling": "dense", "clip_length": 2, "speech": "off", "screen_text": False}
    worker = Worker()
    worker.start(Setup("/absent", {}, settings, {"captioner": lambda: model}), 1)
    first = worker.index([str(scenes)], b"")
    again = worker.index([str(scenes)], first.timelines)
    worker.stop()
    assert (first.value[0]["captions"], again.value[0]["captions"], len(requests)) == (3, 3, 3)
    assert again.timelines == b""

    (tmp_path / "file").write_bytes(first.timelines)
    with vidask.Engine(store=tmp_path / "store") as engine:
        assert engine.import_timelines(tmp_path / "file").added == 1
        assert engine.stored().videos[0].captions == 3


def test_a_worker_plans_every_question_and_asks_only_its_own(tmp_path):
    rows = [{"id": name, "video": name, "question": "Is it?", "options": ["yes", "no"], "answer": 0} for name in "abc"]
    questions = tmp_path / "questions.jsonl"
    write_questions(questions, rows)
    worker = Worker()
    settings = {"strategy": "blind", "llm": vidask.Model(lambda _: "A", identity="first")}
    worker.start(Setup("/absent", {}, settings, {}), 1)
    _, plan = worker.evaluate(str(questions), [], {}, [], b"").value
    _, part = worker.evaluate(str(questions), ["b"], {}, [], b"").value
    worker.stop()

    plan["."].lines.extend(part["."].lines)
    write_runs(plan, tmp_path / "plan")
    merged = vidask.merge(tmp_path / "plan", out=tmp_path / "run")
    assert (merged.questions, merged.correct, merged.unanswered) == (3, 1, 2)
