"""Answers questions about long or fast-cut videos, and measures how well any model does the same.

>>> import vidask
>>> vidask.ask("film.mp4", "What is shown just before the title?").answer
"""

from vidask import _native
from vidask._runner import Progress
from vidask.engine import Engine, frames, merge, score
from vidask.engine import default as _engine
from vidask.errors import (
    BadInputError,
    CancelledError,
    DiskError,
    Error,
    LimitError,
    NetworkError,
    NotFoundError,
    UnsupportedError,
    UsageError,
    VidaskWarning,
)
from vidask.models import BatchModel, Message, Model, Reply, Request

__version__ = _native.version

ask = _engine.ask
captions = _engine.captions
close = _engine.close
complexity = _engine.complexity
embeddings = _engine.embeddings
evaluate = _engine.evaluate
export_timelines = _engine.export_timelines
import_timelines = _engine.import_timelines
index = _engine.index
remove = _engine.remove
report = _engine.report
screen_text = _engine.screen_text
search = _engine.search
shots = _engine.shots
stored = _engine.stored
summarize = _engine.summarize
table = _engine.table
transcribe = _engine.transcribe

__all__ = [
    "BadInputError",
    "BatchModel",
    "CancelledError",
    "DiskError",
    "Engine",
    "Error",
    "LimitError",
    "Message",
    "Model",
    "NetworkError",
    "NotFoundError",
    "Progress",
    "Reply",
    "Request",
    "UnsupportedError",
    "UsageError",
    "VidaskWarning",
    "ask",
    "captions",
    "close",
    "complexity",
    "embeddings",
    "evaluate",
    "export_timelines",
    "frames",
    "import_timelines",
    "index",
    "merge",
    "remove",
    "report",
    "score",
    "screen_text",
    "search",
    "shots",
    "stored",
    "summarize",
    "table",
    "transcribe",
]
