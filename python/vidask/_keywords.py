"""Keywords as the texts that the option tables parse."""

import difflib
import functools
import keyword
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from vidask import _native


def keyword_of(option: str) -> str:
    return option.replace("-", "_") + "_" * keyword.iskeyword(option)


@functools.cache
def _options_of(call: str) -> dict[str, str]:
    return {keyword_of(entry[0]): entry[0] for entry in _native.tables[call]}


def texts_of(call: str, keywords: Mapping[str, Any]) -> dict[str, list[bytes]]:
    """None stands for the default."""
    options = _options_of(call)
    texts = {}
    for name, value in keywords.items():
        if name not in options:
            advice = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, options, 1))
            raise TypeError(f"{call}() got an unexpected keyword argument {name!r}{advice}")
        if value is not None:
            is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
            texts[options[name]] = [_text_of(name, each) for each in (value if is_several else [value])]
    return texts


def _text_of(name: str, value: object) -> bytes:
    if isinstance(value, bool | np.bool_):
        return b"true" if value else b"false"
    if isinstance(value, numbers.Real):
        # Times are not read with an exponent.
        return np.format_float_positional(float(value), trim="-").encode()
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(value)
    raise TypeError(f"{name} cannot be a {type(value).__name__}")
