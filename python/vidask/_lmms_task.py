"""What lmms-eval asks, in vidask's terms. It imports lmms-eval only when that asks for the manifest."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from vidask.errors import UnsupportedError

_OPTION = re.compile(r"\s*\(?([A-Z])[.):]\s+(\S.*)")
# What tasks put around a question to shape the reply. It would mislead the search for the question's moments.
_INSTRUCTION = re.compile(
    r"\s*(options?|choices)\s*:\s*$|[^?]*\b(multiple-choice|only the letter)\b[^?]*$", re.IGNORECASE
)


def manifest() -> Any:
    """The entry point in the group lmms_eval.models."""
    from lmms_eval.models.registry_v2 import ModelManifest

    return ModelManifest(model_id="vidask", chat_class_path="vidask.lmms.Vidask")


def split_prompt(prompt: str) -> tuple[str, list[str]]:
    """The question and its options, if lines that start "A. ", "B. " or "(A) ", "(B) " list any."""
    lines = prompt.strip().splitlines()
    marks = [_OPTION.match(line) for line in lines]
    start = max((i for i, mark in enumerate(marks) if mark and mark[1] == "A"), default=len(lines))
    options: list[str] = []
    for mark in marks[start:]:
        if not mark or mark[1] != chr(ord("A") + len(options)):
            break
        options.append(mark[2].strip())
    rest = lines[start + len(options) :]
    # An option of several lines, or a gap in the letters, leaves the reading to the model.
    if len(options) < 2 or any(map(_OPTION.match, rest)):
        return prompt.strip(), []
    kept = [line for line in lines[:start] if not _INSTRUCTION.match(line)] + [line for line in rest if "?" in line]
    question = "\n".join(kept or lines[:start]).strip().removeprefix("Question:").strip()
    return (question, options) if question else (prompt.strip(), [])


def read_messages(messages: Iterable[Mapping[str, Any]]) -> tuple[str, str, dict[str, float | None]]:
    """The video, the user's text, and the keywords for the range of the video that is asked about."""
    parts = [part for message in messages if message["role"] == "user" for part in message["content"]]
    media = [part for part in parts if part["type"] != "text"]
    # lmms-eval takes a WebM file for audio.
    if len(media) != 1 or media[0]["type"] not in ("video", "audio"):
        found = ", ".join(part["type"] for part in media) or "only text"
        raise UnsupportedError(f"vidask answers about one video file, but this task gives {found}")
    video, start, end = media[0]["url"], media[0].get("start_time"), media[0].get("end_time")
    if isinstance(video, Mapping):
        start, end = video.get("video_start"), video.get("video_end")
        video = video.get("url") or video["path"]
    return video, "\n".join(part["text"] for part in parts if part["type"] == "text"), {"from_": start, "to": end}
