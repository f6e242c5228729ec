"""The callables of one call, as the engine knows them."""

import re
import uuid
import weakref
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from vidask import _native
from vidask.errors import UsageError, warn
from vidask.models import BatchModel, Message, Model, Reply, Request

# The keywords that take a callable, and whether it is shown frames unless it says otherwise.
ROLES = {"model": True, "captioner": True, "llm": False, "judge": False}

_have_captioned: weakref.WeakSet[Any] = weakref.WeakSet()


class OwnModels:
    def __init__(self, worker: _native.Worker) -> None:
        self._worker = worker
        self._by_label: dict[str, Model | BatchModel] = {}
        self._names: dict[tuple[int, bool], str] = {}

    def with_names(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        """Adds each callable to the engine, and puts its name in its place."""
        named = dict(keywords)
        for role, sees in ROLES.items():
            if isinstance(given := keywords.get(role), list | tuple):
                named[role] = [self._name(each, sees) for each in given]
            elif given is not None:
                named[role] = self._name(given, sees)
        return named

    def answer(self, label: str, batch: list[tuple[Any, ...]]) -> None:
        if (model := self._by_label.get(label)) is None:
            raise UsageError(f"own:{label} was a callable of an earlier call; pass the callable itself")
        requests = [Request([Message(*message) for message in messages], *rest) for messages, *rest in batch]
        replies = [model.function(requests[0])] if isinstance(model, Model) else model.function(requests)
        if isinstance(replies, str):
            raise TypeError(f"{label} must return a reply for each request, not one str")
        self._worker.reply([_fields_of(label, reply) for reply in replies])

    def _name(self, given: Any, role_sees: bool) -> Any:
        if not isinstance(given, Model | BatchModel) and not callable(given):
            return given
        model = given if isinstance(given, Model | BatchModel) else Model(given)
        sees = (role_sees or model.takes_video) if model.sees is None else model.sees
        if (id(given), sees) not in self._names:
            if role_sees and model.identity is None:
                _warn_if_repeated(model.function)
            self._names[id(given), sees] = self._add(model, sees)
        return self._names[id(given), sees]

    def _add(self, model: Model | BatchModel, sees: bool) -> str:
        # Nothing tells whether a function's weights or settings have changed, so by default it is never the same twice.
        identity = uuid.uuid4().hex if model.identity is None else model.identity
        label = re.sub(r"[^\w./@-]+", "-", model.identity or _title_of(model.function), flags=re.ASCII).strip("-")
        if label in self._by_label:
            label += f"-{len(self._by_label) + 1}"
        self._by_label[label] = model
        batch_size = model.batch_size if isinstance(model, BatchModel) else 1
        sizes = model.image_size, model.image_tokens, model.context
        return self._worker.add_model(label, identity, batch_size, sees, model.takes_video, model.small, *sizes)


def _title_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def _warn_if_repeated(function: object) -> None:
    # Not every callable can be hashed or weakly referred to.
    with suppress(TypeError):
        if function in _have_captioned:
            warn(
                f"{_title_of(function)} has no identity, so its earlier captions are not reused; "
                'to reuse them, pass vidask.Model(function, identity="name-and-version")'
            )
        _have_captioned.add(function)


def _fields_of(label: str, given: object) -> tuple[bytes, bool, float, int | None, int | None]:
    reply = Reply(given) if isinstance(given, str) else given
    if not isinstance(reply, Reply) or not isinstance(reply.text, str):
        raise TypeError(f"{label} must return a str or a vidask.Reply, not {given!r:.80}")
    prompt_tokens, reply_tokens = (None if n is None else int(n) for n in (reply.prompt_tokens, reply.reply_tokens))
    text = reply.text.encode(errors="replace")
    return text, bool(reply.cut_short), float(reply.log_probability), prompt_tokens, reply_tokens
