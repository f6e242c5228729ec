"""Many clients at once, on the same videos. Under ThreadSanitizer, this brings the server's threads together."""

import contextlib
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from support.curating import make_clouds
from support.loopback import CountingModel
from support.serving import Server, wait_for
from support.workloads import QUICK, make_footage

CLIENTS = 16
QUESTION = {"question": "What colour is the kite?"}


class Client:
    """What another client has just deleted may be refused. Nothing may be the server's fault."""

    def __init__(self, server, ids, upload, seed):
        self.http, self.ids, self.upload, self.random = server.http, ids, upload, random.Random(seed)

    def call(self, method, path, **options):
        reply = self.http.request(method, path, **options)
        assert reply.is_success or reply.status_code in (404, 409), f"{path}: {reply.status_code} {reply.text}"
        return reply

    def video(self):
        return f"/api/videos/{self.random.choice(self.ids)}"

    def browse(self):
        video, time = self.video(), self.random.randrange(4)
        for path in "/api/videos", "/api/jobs", f"{video}/timeline", f"{video}/still?at={time}", f"{video}/file":
            self.call("GET", path)

    def play(self):
        for path in "media", "pieces/picture/0", "clip?start=1&end=2":
            self.call("GET", f"{self.video()}/{path}")

    def search(self):
        self.call("GET", "/api/search?q=kite")

    def ask(self):
        assert self.call("POST", f"{self.video()}/ask", json=QUESTION).json()["answer"]

    def ask_and_leave(self):
        with self.http.stream("POST", f"{self.video()}/ask", json=QUESTION | {"stream": True}) as reply:
            assert reply.is_success

    def index(self):
        self.call("POST", "/api/index", json={"videos": self.ids})

    def start_and_cancel(self):
        job = self.call("POST", "/api/tables", json={"videos": self.ids, "questions": [QUESTION]}).json()
        self.call("POST", f"/api/jobs/{job['id']}/cancel")
        self.call("DELETE", f"/api/jobs/{job['id']}")

    def upload_and_delete(self):
        reply = self.call("POST", "/api/videos?name=same.mp4&index=false", content=self.upload)
        if reply.is_success:
            self.call("DELETE", f"/api/videos/{reply.json()['id']}")

    def do_everything(self):
        acts = [self.browse, self.play, self.search, self.ask, self.ask_and_leave, self.index, self.start_and_cancel]
        for act in self.random.sample([*acts, self.upload_and_delete], 8):
            act()


@pytest.fixture
def crowd(tmp_path):
    footage = make_footage(tmp_path / "footage")
    upload = make_clouds(tmp_path / "upload.mp4", 9, seconds=1).read_bytes()
    with CountingModel() as model:
        options = ["--store", tmp_path / "store", "--threads", 4, *QUICK, *model.options()]
        with Server("serve", footage, *options) as server, ThreadPoolExecutor(CLIENTS) as pool:
            ids = [video["id"] for video in server.get("/api/videos")["videos"]]
            clients = [Client(server, ids, upload, seed) for seed in range(CLIENTS)]
            yield server, lambda act: pool.map(act, clients)


def test_a_crowd_that_does_everything_meets_no_fault(crowd):
    server, each = crowd
    list(each(Client.do_everything))
    jobs = [server.finish(job) for job in server.get("/api/jobs")["jobs"] if job["kind"] == "index"]
    assert [job["result"] for job in jobs] == [{"indexed": 3, "failed": 0}] * CLIENTS
    wait_for(lambda: [video["state"] for video in server.get("/api/videos")["videos"]] == ["indexed"] * 3)


def test_one_video_is_uploaded_and_deleted_by_many(crowd):
    server, each = crowd
    list(each(lambda client: [client.upload_and_delete() for _ in range(5)]))
    wait_for(lambda: not any(video["is_upload"] for video in server.get("/api/videos")["videos"]))


def test_the_server_stops_in_order_under_load(crowd):
    server, each = crowd
    is_busy = threading.Event()

    def keep_on(client):
        with contextlib.suppress(httpx.TransportError):
            while True:
                client.http.post("/api/index", json={"videos": client.ids})
                client.http.post(f"{client.video()}/ask", json=QUESTION | {"stream": True})
                is_busy.set()

    ends = each(keep_on)
    assert is_busy.wait(300)
    server.process.terminate()
    assert server.process.wait(120) == 0
    list(ends)
