"""Keywords as the texts that the option tables parse."""

import difflib
import functools
import keyword
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from vidask import _native


def keyword_of(option: str) -> str:
    return option.replace("-", "_") + "_" * keyword.iskeyword(option)


@functools.cache
def _options_of(call: str) -> dict[str, str]:
    return {keyword_of(entry[0]): entry[0] for entry in _native.tables[call]}


def whole_text(text: str | bytes | os.PathLike[Any]) -> str:
    """A null character would cut a path short."""
    decoded = os.fsdecode(text)
    if "\0" in decoded:
        raise ValueError(f"{decoded!r:.80} holds a null character")
    return decoded


def values_of(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]


def texts_of(call: str, keywords: Mapping[str, Any]) -> dict[str, list[bytes]]:
    """None stands for the default."""
    options = _options_of(call)
    texts = {}
    for name, value in keywords.items():
        if name not in options:
            advice = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, options, 1))
            raise TypeError(f"{call}() got an unexpected keyword argument {name!r}{advice}")
        if value is not None:
            texts[options[name]] = [_text_of(name, each) for each in values_of(value)]
    return texts


def _text_of(name: str, value: Any) -> bytes:
    if hasattr(value, "item"):  # A number of NumPy's or torch's.
        value = value.item()
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if isinstance(value, int | float):
        # Times are not read with an exponent.
        return f"{Decimal(str(value)):f}".encode()
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(whole_text(value))
    raise TypeError(f"{name} cannot be a {type(value).__name__}")
