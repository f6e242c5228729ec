"""Videos and projects for the tests of building a benchmark."""

import json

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
