"""A Python callable as captioner, LLM or video model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from vidask._arrays import Pixels


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    parts: list[str | Pixels]


@dataclass(frozen=True, eq=False)
class Request:
    """What a model is asked. A frame is a read-only array of height x width x 3, in RGB."""

    messages: list[Message]
    max_tokens: int
    temperature: float = 0
    """0 asks for the likeliest words."""
    top_p: float = 1
    seed: int = 0
    video: Path | None = None
    """The file itself, with strategy="video". The next two go with it."""
    range: tuple[float, float] | None = None
    fps: float | None = None

    @property
    def frames(self) -> list[Pixels]:
        return [part for message in self.messages for part in message.parts if not isinstance(part, str)]

    @property
    def prompt(self) -> str:
        """All of the text, with a blank line between messages."""
        return "\n\n".join("".join(part for part in parts if isinstance(part, str)) for _, parts in self.messages)

    @property
    def chat(self) -> list[dict[str, Any]]:
        """The messages as a transformers processor's `apply_chat_template` takes them. The frames are copies,
        since torch warns of read-only arrays."""

        def content_of(part: str | Pixels) -> dict[str, Any]:
            return {"type": "text", "text": part} if isinstance(part, str) else {"type": "image", "image": part.copy()}

        return [{"role": role, "content": [*map(content_of, parts)]} for role, parts in self.messages]


@dataclass(frozen=True)
class Reply:
    """For a model that knows more of its reply than the text."""

    text: str
    _: KW_ONLY
    cut_short: bool = False
    """It reached `max_tokens`."""
    log_probability: float = 0
    """The mean over its tokens, which picks among a caption's samples."""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class _Traits:
    identity: str | None = None
    """The key of its stored captions and replies: change it with the weights or the code. With none, no call reuses
    another's."""
    sees: bool | None = None
    """Whether it takes frames. By default it does as `model` or `captioner`, and with strategy="frames"."""
    takes_video: bool = False
    """Whether strategy="video" may give it the file."""
    small: bool = False
    """Too small to summarise, or to cite what it read by number."""
    image_size: int = 768
    """Frames with a longer side than this are made smaller."""
    image_tokens: int = 256
    context: int = 32768
    """The tokens that it holds."""


@dataclass(frozen=True, eq=False)
class Model(_Traits):
    """A function from one request to its reply, and what vidask should know of it."""

    function: Callable[[Request], str | Reply]


@dataclass(frozen=True, eq=False)
class BatchModel(_Traits):
    """A function from up to `batch_size` requests to their replies, in order."""

    function: Callable[[Sequence[Request]], Iterable[str | Reply]]
    batch_size: int = 8


AnyModel: TypeAlias = str | Path | Model | BatchModel | Callable[[Request], str | Reply]
