"""Servers on loopback that count what they are asked, and can be made to fail."""

import contextlib
import hashlib
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THINGS = ["kite", "lamp", "horse", "boat", "clock", "piano", "tent", "bridge"]


class Loopback:
    """Gives each request to answer(), which returns a status, headers and a body, or None to drop the connection."""

    def __enter__(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                size = int(self.headers.get("Content-Length", 0))
                body = self.rfile.read(size)
                if len(body) < size or not (answer := owner.answer(self, body)):
                    return
                status, headers, content = answer
                self.send_response(status)
                for name, value in ({"Content-Length": len(content)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(content)

            do_GET = do_HEAD = do_POST = handle_any

            def handle(self):
                with contextlib.suppress(ConnectionError):  # The client was killed.
                    super().handle()

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def fair_reply(prompt):
    """What a capable model would say to each of the steps' prompts."""
    if "more wrong answers" in prompt:
        return "Here they are:\n1. A ladder.\n2. **Orange**\n- some hats\nNone of the above\nA window\nA cart"
    if "Make four options" in prompt:
        return "\n".join(re.findall(r"^\[[0-3]\] .*", prompt, re.MULTILINE))
    if "say the same as their" in prompt:
        answer = re.search(r"Their answer: (.*)", prompt)[1].lower()
        return (
            ", ".join(line[0] for line in re.findall(r"^[A-D]\. .*", prompt, re.MULTILINE) if answer in line.lower())
            or "none"
        )
    return "none" if "Its key says" in prompt else "A"


class CountingModel(Loopback):
    """An OpenAI-style chat model whose reply follows from the request alone, pictures included."""

    name = "counting"

    def __init__(self):
        self.requests = []  # A hash of each.
        self.reply_seconds = 0
        self.outage = None

    def options(self):
        return ["--model", f"openai:{self.name}@{self.url}/v1"]

    @contextlib.contextmanager
    def unreachable(self):
        """Requests get no answer, and their connections are dropped at the end."""
        self.outage = outage = threading.Event()
        try:
            yield
        finally:
            self.outage = None
            outage.set()

    def answer(self, request, body):
        if request.command != "POST":
            return 404, {}, b""
        key = hashlib.sha256(body).hexdigest()
        self.requests.append(key)
        time.sleep(self.reply_seconds)
        if outage := self.outage:
            outage.wait()
            return None
        content = json.loads(body)["messages"][-1]["content"]
        prompt = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        choice = {"message": {"content": self.reply(prompt, int(key[:6], 16))}, "finish_reason": "stop"}
        return 200, {"Content-Type": "application/json"}, json.dumps({"choices": [choice]}).encode()

    @staticmethod
    def reply(prompt, number):
        things = THINGS[number % 8 :] + THINGS
        if "Give five lines" in prompt:
            form = "Type: finding\nQuestion: What colour is the {}?\nAnswer: Red\nWrong: Blue\nFrames: 1-2\n"
            return "".join(map(form.format, things[:3]))
        if "\n" not in prompt.strip():
            return f"A {things[0]} with the number {number}."
        return "ABCD"[number % 4] if fair_reply(prompt) == "A" else fair_reply(prompt)


class ScriptedModel(CountingModel):
    """`script` takes a prompt's text, and may give None for a fair reply."""

    name = "scripted"

    def __init__(self, script=fair_reply):
        super().__init__()
        self.script, self.prompts = script, []

    def reply(self, prompt, _):
        self.prompts.append(prompt)
        return self.script(prompt) or fair_reply(prompt)


class Hub(Loopback):
    """Serves a folder as every model of a Hugging Face hub."""

    def __init__(self, folder):
        self.folder = folder
        self.weight_bytes_sent = 0
        self.breaks_off_at = None  # No byte of the weights from here on is sent.

    def answer(self, request, _):
        file = self.folder / request.path.rsplit("/", 1)[-1]
        headers = {"X-Repo-Commit": "a" * 40}
        if not file.is_file():
            return 404, headers | {"X-Error-Code": "EntryNotFound"}, b""
        content = file.read_bytes()
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        headers |= {"ETag": hashlib.sha256(content).hexdigest(), "Content-Length": len(content) - start}
        if request.command == "GET" and file.suffix == ".safetensors":
            headers["Retry-After"] = 0
            content = content[: self.breaks_off_at]
            self.weight_bytes_sent += len(content[start:])
        return 206 if start else 200, headers, content[start:]
