"""The callables of one call, as the engine knows them."""

import importlib
import os
import re
from collections.abc import Mapping
from typing import Any

from vidask import _native
from vidask._keywords import values_of
from vidask.errors import UsageError, warn
from vidask.models import BatchModel, Message, Model, Reply, Request

ROLES = ("model", "captioner", "llm", "judge")

# The names of callables that have captioned with no identity.
_have_captioned: set[str] = set()


class OwnModels:
    def __init__(self, worker: _native.Worker) -> None:
        self._worker = worker
        self._by_label: dict[str, Model | BatchModel] = {}
        self._names: dict[tuple[int, bool], str] = {}
        self._have_replied: set[str] = set()

    def with_names(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """Adds each callable to the engine, and puts its name in its place."""
        named = dict(keywords)
        if keywords.get("strategy") is not None:
            named["strategy"] = values_of(keywords["strategy"])
        shows_frames = "frames" in (named.get("strategy") or ())
        for role in ROLES:
            if keywords.get(role) is not None:
                captions = role in ("model", "captioner")
                sees = captions or (role == "llm" and shows_frames)
                # A module of torch's may be iterable too.
                given = [keywords[role]] if callable(keywords[role]) else values_of(keywords[role])
                _check_identities(given)
                named[role] = [self._name(each, sees, captions) for each in given]
        return named

    def answer(self, label: str, batch: list[tuple[Any, ...]]) -> None:
        if (model := self._by_label.get(label)) is None:
            raise UsageError(f"own:{label} was a callable of an earlier call; pass the callable itself")
        requests = [Request([Message(*message) for message in messages], *rest) for messages, *rest in batch]
        replies = [model.function(requests[0])] if isinstance(model, Model) else model.function(requests)
        if isinstance(replies, str):
            raise TypeError(f"{_title_of(model)} must return a reply for each request, not one str")
        self._worker.reply([_fields_of(_title_of(model), reply) for reply in replies])
        self._have_replied.add(label)

    def ways_to_resume(self) -> list[str]:
        return [
            f'what {_title_of(model)} finished is kept; to reuse it, give that model identity="{label}"'
            for label, model in self._by_label.items()
            if model.identity is None and label in self._have_replied
        ]

    def _name(self, given: Any, role_sees: bool, captions: bool) -> Any:
        if not isinstance(given, Model | BatchModel) and not callable(given):
            return given
        model = given if isinstance(given, Model | BatchModel) else Model(given)
        sees = (role_sees or model.takes_video) if model.sees is None else model.sees
        if (id(given), sees) not in self._names:
            if captions and model.identity is None:
                _warn_if_repeated(_title_of(model))
            self._names[id(given), sees] = self._add(model, sees)
        return self._names[id(given), sees]

    def _add(self, model: Model | BatchModel, sees: bool) -> str:
        if sees:
            # Before the work starts, so that stopping the work cannot leave it half imported.
            importlib.import_module("numpy")
        # Nothing tells whether a function's weights or settings have changed, so by default it is never the same twice.
        identity = _plain(f"{_title_of(model)}-{os.urandom(6).hex()}") if model.identity is None else model.identity
        label = _plain(identity)
        while label in self._by_label:
            label += "+"
        self._by_label[label] = model
        batch_size = model.batch_size if isinstance(model, BatchModel) else 1
        sizes = model.image_size, model.image_tokens, model.context
        return self._worker.add_model(label, identity, batch_size, sees, model.takes_video, model.small, *sizes)


def _title_of(model: Model | BatchModel) -> str:
    return getattr(model.function, "__name__", type(model.function).__name__)


def _plain(text: str) -> str:
    """With nothing that would part the values of a sweep."""
    return re.sub(r"[^\w./@-]+", "-", text).strip("-")


def _check_identities(swept: list[Any]) -> None:
    functions: dict[str | None, object] = {}
    for model in (each for each in swept if isinstance(each, Model | BatchModel) and each.identity):
        if functions.setdefault(model.identity, model.function) != model.function:
            raise UsageError(f"two functions of the sweep have the identity {model.identity!r}; give each its own")


def _warn_if_repeated(title: str) -> None:
    if title in _have_captioned:
        warn(f'{title} has no identity, so no earlier caption is reused; pass vidask.Model(..., identity="v1")')
    _have_captioned.add(title)


def _fields_of(title: str, given: object) -> tuple[bytes, bool, float, int | None, int | None]:
    reply = Reply(given) if isinstance(given, str) else given
    if not isinstance(reply, Reply) or not isinstance(reply.text, str):
        raise TypeError(f"{title} must return a str or a vidask.Reply, not {given!r:.80}")
    prompt_tokens, reply_tokens = (None if n is None else int(n) for n in (reply.prompt_tokens, reply.reply_tokens))
    text = reply.text.encode(errors="replace")
    return text, bool(reply.cut_short), float(reply.log_probability), prompt_tokens, reply_tokens
