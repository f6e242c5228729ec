"""What the calls on videos give. Times are in seconds."""

from typing import Literal

from vidask._arrays import Pixels, Times, Vectors
from vidask._record import Record


class Span(Record):
    start: float
    end: float


class Segment(Span):
    text: str


class Evidence(Segment):
    """A moment that the model was given, or that a search found."""

    source: Literal["frame", "caption", "speech", "screen_text", "model"]
    frame_time: float | None
    score: float
    path: str | None
    clip: str | None


class Outcome(Record):
    """How the work on one file went."""

    path: str
    status: Literal["ok", "partial", "failed"]
    problem: str | None
    missing: list[Span]


class Unseen(Record):
    """What a budget of captions left out."""

    moments: int
    shots: int
    spans: list[Span]


class Counts(Record):
    requests: int
    cached: int
    failed: int
    unknown: int
    prompt_tokens: int | None
    reply_tokens: int | None


class ModelUsage(Counts):
    model: str
    adjustments: list[str]


class Usage(Counts):
    models: list[ModelUsage]


class Round(Record):
    """What the model wrote in one request."""

    purpose: str
    text: str
    cut_short: bool


class Shown(Record):
    frames: list[float]
    captions: int
    speech_lines: int
    summary_levels: int


class Covered(Span):
    """How much of a video an answer rests on. The members after `coarse` are there only if that is true."""

    coarse: bool
    frames: int
    largest_gap: float
    closer: list[Span]
    heard: list[Span]


class AskResult(Outcome):
    answer: str
    reading: Literal["answered", "unparsed", "refused", "not_shown"]
    choice: int | None
    probabilities: list[float]
    evidence: list[Evidence]
    span: Span | None
    cut_short: bool
    replies: list[Round]
    strategy: str
    shown: Shown
    covered: Covered | None
    unseen: Unseen | None
    videos: list[str]
    problems: list[Outcome]
    prompt_tokens: int
    reply_tokens: int
    usage: Usage
    timings: dict[str, float]
    dry_run: bool


class IndexedVideo(Outcome):
    duration: float
    captions: int
    speech_segments: int
    screen_texts: int
    unseen: Unseen | None
    usage: Usage
    timings: dict[str, float]


class IndexResult(Record):
    videos: list[IndexedVideo]
    usage: Usage
    dry_run: bool


class WithCsv(Record):
    def to_csv(self) -> str:
        return self._forms["csv"]


class WithSubtitles(Record):
    def to_srt(self) -> str:
        return self._forms["srt"]

    def to_vtt(self) -> str:
        return self._forms["vtt"]


class WithPage(Record):
    def to_html(self) -> str:
        """One page that needs no other file."""
        return self._forms["html"]


class Track(Outcome, WithCsv, WithSubtitles):
    """Captions, speech, on-screen text or shots."""

    segments: list[Segment]
    source: str | None
    origin: str | None
    language: str | None
    unseen: Unseen | None
    usage: Usage
    dry_run: bool


class WindowComplexity(Record):
    window: int
    complexity_duration: float
    complexity: float


class VideoComplexity(Outcome):
    """The first window's figures are at the top too, and are None if the video failed."""

    frames: int
    window: int | None
    complexity_duration: float | None
    complexity: float | None
    windows: list[WindowComplexity]


class ComplexityResult(WithCsv):
    videos: list[VideoComplexity]


class SearchResult(WithCsv):
    results: list[Evidence]
    videos: int
    problems: list[Outcome]


class Chapter(Segment):
    title: str


class Summary(Outcome, WithSubtitles):
    summary: str
    chapters: list[Chapter]
    cut_by: Literal["model", "engine"]
    unseen: Unseen | None
    usage: Usage


class TableQuestion(Record):
    name: str
    question: str
    type: str
    options: list[str]


class TableAnswer(Record):
    state: Literal["answered", "not_shown", "unclear", "failed"]
    value: str | float | None
    time: float | None
    evidence: Evidence | None
    reply: str | None


class TableRow(Outcome):
    """A video that failed has only its outcome."""

    duration: float
    complexity: float
    shots: int
    mean_shot_length: float
    first_cut: float | None
    answers: dict[str, TableAnswer]
    unseen: Unseen | None


class Table(WithCsv, WithPage):
    questions: list[TableQuestion]
    videos: list[TableRow]
    usage: Usage
    dry_run: bool


class StoredVideo(Record):
    path: str
    hash: str
    file_exists: bool
    duration: float
    captions: int
    speech_segments: int
    image_bytes: int


class StoredVideos(Record):
    videos: list[StoredVideo]


class Outcomes(Record):
    videos: list[Outcome]


class ExportedTimelines(Record):
    videos: int
    bytes: int
    problems: list[Outcome]


class ImportedTimelines(Record):
    """In videos."""

    added: int
    extended: int
    unchanged: int
    problems: list[Outcome]


class Frames(Outcome):
    images: Pixels
    """Frames x height x width x 3, in sRGB and upright."""
    wanted: Times
    times: Times
    """When the frame that is on screen at each of `wanted` appeared."""


class Embeddings(Outcome):
    vectors: Vectors
    """A row of length 1 for each of `times`."""
    times: Times
