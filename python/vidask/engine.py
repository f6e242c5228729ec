"""The calls."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Self, TypeAlias, Unpack

from vidask import options as keywords
from vidask._keywords import whole_text as _path
from vidask._runner import Result, Runner
from vidask.errors import warn
from vidask.options import StrPath
from vidask.results import (
    AskResult,
    ComplexityResult,
    Embeddings,
    ExportedTimelines,
    Frames,
    ImportedTimelines,
    IndexResult,
    Outcomes,
    SearchResult,
    StoredVideos,
    Summary,
    Table,
    Track,
)
from vidask.scores import EvalResult, Report, ScoreResult

Paths: TypeAlias = StrPath | Iterable[StrPath]


def _paths(paths: Paths) -> list[str]:
    return [_path(paths)] if isinstance(paths, str | bytes | os.PathLike) else [_path(path) for path in paths]


def _text(name: str, text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {type(text).__name__}")
    return text.encode(errors="replace").decode()


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError(f"{name} must be a list of str, not one str")
    return [_text(f"each of {name}", text) for text in texts]


class Engine:
    """Owns the threads, the store and the loaded models, and starts each only when a call needs it.

    Any thread may call it: the calls take turns. Where `paths` is taken, a folder stands for the videos under it, and a
    bad file fails alone, with a warning.
    """

    def __init__(self, **settings: Unpack[keywords.EngineOptions]) -> None:
        if store := settings.get("store"):
            settings["store"] = os.path.join(os.getcwd(), _path(store))  # It may be opened after a change of folder.
        self._settings = settings
        self._runner = Runner(settings)
        self._call = self._runner.call

    def close(self) -> None:
        """Cancels another thread's call, and frees the models and the store. A later call starts afresh."""
        self._runner.close()

    def __reduce__(self) -> str | tuple[Any, ...]:
        """Another process gets its own default engine, or a new one with these settings."""
        return "default" if self is default else (partial(type(self), **self._settings), ())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ask(
        self,
        video: StrPath,
        question: str,
        options: Iterable[str] = (),
        *,
        sub_questions: Iterable[str] = (),
        earlier: Iterable[tuple[str, str]] = (),
        on_text: Callable[[str], object] | None = None,
        **settings: Unpack[keywords.AskOptions],
    ) -> AskResult:
        """Answers a question about a video, a folder or a URL, with the moments that the answer rests on.

        `options` make it multiple choice. `sub_questions` are what `hints` reasons through. `earlier` holds the
        conversation's questions and answers so far. `on_text` gets a free-form answer's words as they are written.
        """
        turns: list[Sequence[str]] = [_texts("a turn", turn) for turn in earlier]
        asked = _text("question", question), _texts("options", options), _texts("sub_questions", sub_questions), turns
        return self._call("ask", AskResult, settings, _path(video), *asked, on_text=on_text)

    def index(self, paths: Paths, **settings: Unpack[keywords.IndexOptions]) -> IndexResult:
        """Builds timelines now, so that questions are quick later."""
        return self._call("index", IndexResult, settings, _paths(paths))

    def search(self, query: str, paths: Paths = (), **settings: Unpack[keywords.SearchOptions]) -> SearchResult:
        """Finds moments by what is seen, said or written: in `paths`, which are indexed first, or in the store."""
        return self._call("search", SearchResult, settings, _text("query", query), _paths(paths))

    def summarize(self, video: StrPath, **settings: Unpack[keywords.SummarizeOptions]) -> Summary:
        """A summary, and chapters."""
        return self._call("summarize", Summary, settings, _path(video))

    def table(
        self, paths: Paths, questions: StrPath, *, thumbnails: bool = False, **settings: Unpack[keywords.TableOptions]
    ) -> Table:
        """Asks every video the questions in a file, or the built-in "ads". `thumbnails` are for `to_html`."""
        return self._call("table", Table, settings, _paths(paths), _path(questions), bool(thumbnails))

    def captions(self, video: StrPath, **settings: Unpack[keywords.CaptionsOptions]) -> Track:
        """What is seen, moment by moment."""
        return self._call("captions", Track, settings, _path(video))

    def transcribe(self, video: StrPath, **settings: Unpack[keywords.TranscribeOptions]) -> Track:
        """What is said."""
        return self._call("transcribe", Track, settings, _path(video))

    def screen_text(self, video: StrPath, **settings: Unpack[keywords.ScreenTextOptions]) -> Track:
        """The titles, slides and other words on screen."""
        return self._call("screen_text", Track, settings, _path(video))

    def shots(self, video: StrPath, **settings: Unpack[keywords.CallOptions]) -> Track:
        """The shots between cuts."""
        return self._call("shots", Track, settings, _path(video))

    def complexity(self, paths: Paths, **settings: Unpack[keywords.ComplexityOptions]) -> ComplexityResult:
        """How much changes per second, as VideoAds measures it."""
        return self._call("complexity", ComplexityResult, settings, _paths(paths))

    def embeddings(self, video: StrPath, **settings: Unpack[keywords.EmbeddingsOptions]) -> Embeddings:
        """The frame encoder's vectors for the frames on screen at 0, 1, 2... seconds."""
        return self._call("embeddings", Embeddings, settings, _path(video))

    def evaluate(self, questions: StrPath, **settings: Unpack[keywords.EvaluateOptions]) -> EvalResult:
        """Runs a benchmark's file, folder or hf:OWNER/NAME, or resumes it. A list of values makes a sweep."""
        return self._call("evaluate", EvalResult, settings, _path(questions), [], False)

    def report(self, runs: Paths, *, failures: bool = False, **settings: Unpack[keywords.ReportOptions]) -> Report:
        """Compares the runs in these folders. `failures` adds a browser of wrong answers to `to_html`."""
        return self._call("report", Report, settings, _paths(runs), bool(failures))

    def stored(self, **settings: Unpack[keywords.CallOptions]) -> StoredVideos:
        """The videos in the store."""
        return self._call("stored", StoredVideos, settings)

    def remove(self, paths: Paths, **settings: Unpack[keywords.CallOptions]) -> Outcomes:
        """Forgets what is stored about these videos. Only files that vidask downloaded are deleted."""
        return self._call("remove", Outcomes, settings, _paths(paths))

    def export_timelines(
        self, paths: Paths = (), **settings: Unpack[keywords.ExportTimelinesOptions]
    ) -> ExportedTimelines:
        """Writes what is stored about these videos, or with no paths about all, to the file `out`."""
        return self._call("export_timelines", ExportedTimelines, settings, _paths(paths))

    def import_timelines(self, files: Paths, **settings: Unpack[keywords.CallOptions]) -> ImportedTimelines:
        """Adds what such files hold and the store lacks."""
        return self._call("import_timelines", ImportedTimelines, settings, _paths(files))


# Serves `vidask.ask` and the like.
default = Engine()


def _call_alone(name: str, kind: type[Result], settings: Mapping[str, Any], *arguments: object) -> Result:
    with closing(Runner({}, uses_store=False)) as runner:
        return runner.call(name, kind, settings, *arguments)


def frames(video: StrPath, **settings: Unpack[keywords.FramesOptions]) -> Frames:
    """Frames as one array. Give one of `at`, `count` and `fps`. Needs no engine."""
    return _call_alone("frames", Frames, settings, _path(video))


def merge(shards: Paths, *, out: StrPath) -> EvalResult:
    """Joins the runs that `evaluate` wrote with `shard` into one. Needs no engine."""
    return _call_alone("merge", EvalResult, {}, _paths(shards), _path(out))


def score(source: StrPath, **settings: Unpack[keywords.ScoreOptions]) -> ScoreResult:
    """Scores a run's folder, or `predictions` against questions. Needs no engine."""
    result = _call_alone("score", ScoreResult, settings, _path(source))
    if rows := result.bad_rows:
        warn(f"{len(rows)} rows are left out (see bad_rows), the first at {rows[0].place}: {rows[0].cause}")
    if result.unknown_predictions:
        warn(f"predictions whose id is that of no question: {result.unknown_predictions}")
    return result
