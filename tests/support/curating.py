"""Videos, projects and a scripted model for the tests of building a benchmark."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.program import json_of
from support.videos import H264, ffmpeg

ROWS = [
    {"question": "What colour is the square?", "answer": "Blue", "confusing": "Green", "type": "finding"},
    {"question": "Which shape comes last?", "answer": "A triangle", "confusing": "A circle", "type": "summary"},
]


def make_clouds(path, seed, seconds=6, rate=8, filters="null"):
    """A pattern that is new `rate` times a second, and like that of no other seed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pattern = f"color=gray:s=16x10:r={rate}:d={seconds},noise=c0s=100:c0f=t+u:all_seed={seed}"
    ffmpeg("-filter_complex", f"{pattern},scale=160:100,fps=8,{filters}", *H264, path)
    return path


class Project:
    """project("items") runs `vidask curate items` on it, and gives the JSON."""

    def __init__(self, folder, *sources):
        self.folder = folder
        self.store = folder.parent / "store"
        if sources:
            self("collect", *sources)

    def __call__(self, command, *arguments, **options):
        return json_of("curate", command, self.folder, *arguments, "--store", self.store, "--threads", 1, **options)

    def add(self, rows, by="Ana"):
        file = self.folder.parent / "rows.jsonl"
        file.write_text("".join(json.dumps({"video": "1"} | row) + "\n" for row in rows))
        return self("import", file, "--by", by)

    def items(self, *arguments):
        return self("items", *arguments)["items"]

    def videos(self):
        return {video["name"]: video for video in self("videos")["videos"]}


def texts(written):
    return [each["text"] for each in written]


def right_option(item):
    return item["options"][item["right_option"]]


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


class ScriptedModel:
    """An OpenAI-compatible server on loopback. `reply` takes a prompt's text, and may give None for a fair reply."""

    def __init__(self, reply=fair_reply):
        self.prompts = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                content = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
                prompt = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
                model.prompts.append(prompt)
                message = {"content": reply(prompt) or fair_reply(prompt)}
                body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self):
                self.send_error(404)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.options = ["--model", f"openai:scripted@http://127.0.0.1:{self.server.server_port}/v1"]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
