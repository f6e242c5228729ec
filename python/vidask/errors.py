"""What vidask raises and warns of."""

import json
import re
import sys
import warnings
from types import FrameType

from vidask import _native
from vidask._keywords import keyword_of


class Error(Exception):
    """Any failure of vidask's own. `code` is as in the command line's JSON."""

    code = "internal"


class UsageError(Error, ValueError):
    """The call makes no sense, as with an option out of range."""

    code = "usage"


class NotFoundError(Error, FileNotFoundError):
    """A file, model or stored video does not exist."""

    code = "not_found"


class BadInputError(Error):
    """A file or reply is damaged, or is not what it should be."""

    code = "bad_input"


class UnsupportedError(Error):
    """Well formed, but of a kind that vidask does not handle."""

    code = "unsupported"


class LimitError(Error):
    """Past a stated limit of size or length."""

    code = "limit"


class DiskError(Error, OSError):
    """The disk refused."""

    code = "io"


class NetworkError(Error, ConnectionError):
    """A server could not be reached, or refused."""

    code = "network"


class CancelledError(Error):
    """The engine was closed during the call."""

    code = "cancelled"


class VidaskWarning(UserWarning):
    """What the command line would print beside a result, such as that a file was read only in part."""


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}
_OPTION_NAMES = {entry[0] for table in _native.tables.values() for entry in table}


def _with_keywords(message: str) -> str:
    """Messages name an option as --max-gap."""
    return re.sub(
        r"(?<!\S)--([a-z]+(?:-[a-z]+)*)",
        lambda found: f"`{keyword_of(found[1])}`" if found[1] in _OPTION_NAMES else found[0],
        message,
    )


def error_from(document: str) -> Error:
    error = json.loads(document)["error"]
    return _BY_CODE.get(error["code"], Error)(_with_keywords(error["message"]))


def warn(message: str) -> None:
    """Points at the line that called vidask."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(_with_keywords(message), VidaskWarning, stacklevel=level)
