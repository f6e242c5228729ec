import json
import os
import re
import subprocess
import time
from urllib.parse import urlsplit

import httpx
import jsonschema
from support.program import PROGRAM


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Server:
    """A command that prints a link and then serves. Every JSON reply is checked against its OpenAPI file."""

    def __init__(self, *arguments, token=None):
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, arguments), "--port", "0", "--json"],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"VIDASK_TOKEN": token or ""},
        )
        self.link = json.loads(self.process.stdout.readline())["link"]
        self.port = urlsplit(self.link).port
        self.url = f"http://127.0.0.1:{self.port}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=600, trust_env=False)
        self.openapi = self.http.get("/openapi.json").json()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(120) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    def call(self, method, path, status=None, **options):
        """The JSON of a reply with this status, or with any of success."""
        reply = self.http.request(method, path, **options)
        assert reply.status_code == status if status else reply.is_success, f"{reply.status_code} {reply.text}"
        [operation] = [
            methods[method.lower()]
            for route, methods in self.openapi["paths"].items()
            if method.lower() in methods and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", route), reply.url.path)
        ]
        schema = operation["responses"]["2XX" if reply.is_success else "default"]["content"]["application/json"]
        shapes = {
            name: shape | {"additionalProperties": False}
            for name, shape in self.openapi["components"]["schemas"].items()
        }
        jsonschema.Draft202012Validator(schema["schema"] | {"components": {"schemas": shapes}}).validate(reply.json())
        return reply.json()

    def get(self, path, status=None, **query):
        return self.call("GET", path, status, params=query)

    def post(self, path, status=None, **body):
        return self.call("POST", path, status, json=body)

    def finish(self, job):
        """Waits for a job's end, and gives it."""

        def ended():
            now = self.get(f"/api/jobs/{job['id']}")
            return now["state"] not in ("queued", "running") and now

        return wait_for(ended)
