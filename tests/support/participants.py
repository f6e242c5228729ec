import json
import sqlite3
from contextlib import closing

from support.program import json_of


class Person:
    """Nothing that is sent to one may hold a name, a path or an answer."""

    def __init__(self, server, study, name):
        self.server, self.study = server, study
        people = json_of("curate", "study", study, "--status", "--invite", name)["participants"]
        [key] = [person["key"] for person in people if person["name"] == name]
        self.headers = {"Authorization": f"Bearer {key}"}
        self.viewing = 1

    def other(self, name):
        return Person(self.server, self.study, name)

    def call(self, method, path, status=None, **body):
        reply = self.server.call(method, path, status, headers=self.headers, json=body or None)
        assert not any(word in json.dumps(reply) for word in ("secret", "/tmp", "Ana", "correct", "truth"))
        return reply

    def turn(self):
        return self.call("GET", "/api/turn")

    def watch(self, status=None):
        turn = self.call("POST", "/api/viewings", status)
        self.viewing = turn.get("watch", {}).get("viewing", self.viewing)
        return turn

    def piece(self, number, track="picture", viewing=None):
        path = f"/api/viewings/{viewing or self.viewing}/pieces/{track}/{number}"
        reply = self.server.http.get(path, headers=self.headers)
        assert b"secret" not in reply.content
        assert not reply.is_success or (b"moof" in reply.content and reply.headers["Cache-Control"] == "no-store")
        return reply.status_code

    def tell(self, position, status=None):
        return self.call("POST", f"/api/viewings/{self.viewing}/position", status, position=position)

    def position_after_telling(self, position):
        return self.tell(position)["watch"]["position"]

    def answer(self, number, status=None, **given):
        return self.call("POST", "/api/answers", status, number=number, **given)

    def wait(self, seconds):
        with closing(sqlite3.connect(self.study / "study.db")) as database, database:
            database.execute("UPDATE viewings SET moved = moved - ?", [seconds])

    def watch_through(self):
        watch = self.watch()["watch"]
        for number in range(int(watch["position"] // 4), int(-(-watch["end"] // 4))):
            assert self.piece(number) == 200
            self.wait(4)
            turn = self.tell(min(4 * number + 4, watch["end"]))
        return turn

    def do_video(self, rightly=True):
        turn = self.watch_through()
        while turn["stage"] == "answer":
            right = int(turn["question"]["text"].strip("?").split()[-1]) % 4
            turn = self.answer(turn["question"]["number"], choice=right if rightly else (right + 1) % 4)
        return turn
