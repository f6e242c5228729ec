"""The project over HTTP: people at work together, a server that dies, and what a client may not ask for."""

import contextlib
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support.curating import ROWS, Project
from support.loopback import ScriptedModel
from support.serving import Server, wait_for

ITEMS = "/api/project/items"


@pytest.fixture
def project(tmp_path, scenes):
    return Project(tmp_path / "project", scenes)


def serve(project, *arguments, store="store"):
    return Server("serve", "--project", project.folder, "--store", project.store.with_name(store), *arguments)


def test_two_annotators_on_two_servers_lose_nothing(project):
    project.add(ROWS[:1])

    def annotate(server, name):
        """Writes questions, and adds a step to the shared one each time, starting again after a conflict."""
        for turn in range(8):
            server.post(ITEMS, by=name, video=1, annotation=ROWS[1] | {"question": f"{name} asks {turn}?"})
            item = server.get(f"{ITEMS}/1")
            while True:
                steps = [step["text"] for step in item["steps"]] + [f"{name} {turn}"]
                body = {"by": name, "revision": item["revision"], "annotation": ROWS[0] | {"steps": steps}}
                reply = server.http.put(f"{ITEMS}/1", json=body)
                if reply.status_code != 409:
                    assert reply.is_success, reply.text
                    break
                item = reply.json()["error"]["current"]

    with serve(project) as first, serve(project, store="other") as second, ThreadPoolExecutor() as pool:
        list(pool.map(annotate, [first, second], ["Ana", "Bo"]))
        shared, *own = second.get(ITEMS)["items"]
        assert len(own) == 16
        assert sorted((step["text"], step["by"]["name"]) for step in shared["steps"]) == [
            (f"{name} {turn}", name) for name in ("Ana", "Bo") for turn in range(8)
        ]

        stale = {"by": "Cy", "revision": 1}
        refused = first.call("PUT", f"{ITEMS}/1", 409, json=stale | {"annotation": ROWS[1]})
        assert refused["error"]["current"] == shared
        assert first.get(f"{ITEMS}/1/history")["history"][-1]["annotation"]["question"] == ROWS[1]["question"]
        first.post(f"{ITEMS}/1/decision", 409, **stale, decision="rejected")
        assert (
            first.post("/api/project/videos/1/decision", 409, **stale, decision="rejected")["error"]["current"]["state"]
            == "kept"
        )


def test_all_that_was_acknowledged_survives_kill_9(project):
    written = []

    def write_until_killed(server):
        with contextlib.suppress(httpx.TransportError):
            for number in itertools.count(len(written)):
                body = {"by": "Ana", "video": 1, "annotation": ROWS[0] | {"question": f"Question {number}?"}}
                assert server.http.put("/api/project/drafts/mine", json=body).is_success
                written.append(server.http.post(ITEMS, json=body).json()["question"]["text"])

    for count in (3, 10, 25):
        with serve(project) as server, ThreadPoolExecutor() as pool:
            writing = pool.submit(write_until_killed, server)
            wait_for(lambda: len(written) >= count or writing.done())  # noqa: B023
            server.kill()
            writing.result()
    with serve(project) as server:
        # The last may have been saved without being acknowledged. One that was sent again is there once.
        stored = [item["question"]["text"] for item in server.get(ITEMS)["items"]]
        assert stored[: len(written)] == written and len(stored) <= len(written) + 1
        [draft] = server.get("/api/project/drafts", by="Ana")["drafts"]
        assert draft["annotation"]["question"] in (written[-1], f"Question {len(written)}?")
        assert server.get("/api/project/drafts", by="Bo")["drafts"] == []


def test_a_step_that_is_killed_goes_on_from_where_it_was(project):
    project.add(ROWS)
    released = threading.Event()

    def reply(prompt):
        if "Make four options" in prompt and ROWS[1]["question"] in prompt:
            released.wait(300)

    with ScriptedModel(reply) as model:
        with serve(project, *model.options(), "--no-reply-cache") as server:
            job = server.post("/api/project/options", frames=1)
            wait_for(lambda: server.get("/api/project")["items"]["needs_review"] == 1)
            server.kill()
        model.prompts.clear()
        released.set()
        with serve(project, *model.options(), "--no-reply-cache") as server:
            assert server.finish(job)["result"]["done"] == 1
        assert not any("more wrong answers" in prompt or ROWS[0]["question"] in prompt for prompt in model.prompts)


def test_a_client_names_no_path_model_or_host_of_its_own(project, scenes):
    with serve(project, "--download-from", "videos.invalid") as server:
        collect = "/api/project/collect"
        server.post(collect, 404, videos=[str(scenes)])
        for url in (
            str(scenes),
            f"file://{scenes}",
            "http://videos.invalid@other.invalid/",
            "http://other.invalid\\.videos.invalid/",
        ):
            server.post(collect, 400, urls=[url])
        for url in ("http://other.invalid/videos.invalid", "http://myvideos.invalid/", "http://videos.invalid:81/"):
            server.post(collect, 403, urls=[url])
        for step, field in [
            ("options", "model"),
            ("review", "base_url"),
            ("draft", "llm"),
            ("filter", "frame_encoder"),
        ]:
            server.post(f"/api/project/{step}", 400, **{field: "openai:x"})
        server.post("/api/project/filter", 400, max_still=2)
        server.post(ITEMS, 413, by="Ana", video=1, annotation=ROWS[0] | {"question": "x" * 3000})
        server.post(ITEMS, 400, by=" ", video=1, annotation=ROWS[0])
        server.post(ITEMS, 400, by="Ana", video=1, annotation=ROWS[0] | {"options": list("abcd")})
        server.post(f"{ITEMS}/1/decision", 400, by="Ana", revision=0, decision="rejected")
        server.get("/api/project/videos/2/file", 404)
        assert server.get("/api/jobs")["jobs"] == []


def test_an_upload_is_copied_into_the_project(tmp_path, scenes):
    project = Project(tmp_path / "new")
    with serve(project) as server:
        video = server.call(
            "POST", "/api/videos", params={"name": "spot.mp4", "index": False}, content=scenes.read_bytes()
        )
        assert server.finish(server.post("/api/project/collect", videos=[video["id"]]))["result"]["done"] == 1
        server.call("DELETE", f"/api/videos/{video['id']}")
        assert server.get("/api/project/videos/1/media")["width"] == 320
        assert [change["action"] for change in server.get("/api/project/videos/1/history")["history"]] == ["collected"]
