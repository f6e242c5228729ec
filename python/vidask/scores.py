"""What the calls on benchmarks give. Every rate is in percent."""

from typing import Literal

from vidask._record import Record
from vidask.results import Usage, WithCsv, WithPage


class TypeScore(Record):
    count: int
    correct: int
    accuracy: float
    interval: list[float]


class Position(Record):
    """One place in the list of options, as the model saw it."""

    chosen: int
    answers: int
    correct: int


class Grounding(Record):
    count: int
    miop: float
    iop_03: float
    iop_05: float
    miou: float
    iou_03: float
    iou_05: float
    acc_gqa: float


class Scores(Record):
    dataset: str
    count: int
    videos: int
    correct: int
    unparsed: int
    refused: int
    failed: int
    missing: int
    unlabelled: int
    judged: int
    accuracy: float | None
    interval: list[float] | None
    mean_of_types: float | None
    mean_of_types_interval: list[float] | None
    headline: Literal["accuracy", "mean_of_types"]
    accuracy_of_answered: float | None
    chance: float | None
    by_type: dict[str, TypeScore]
    groups: dict[str, TypeScore]
    positions: list[Position]
    grounding: Grounding | None
    grounding_all: Grounding | None
    whole_video: Grounding | None


class BadRow(Record):
    file: str
    place: str
    cause: str


class ScoreResult(Scores):
    bad_rows: list[BadRow]
    unknown_predictions: int


class Run(Scores):
    """A dry run has no scores."""

    folder: str
    swept: dict[str, str]
    questions: int
    kept: int
    unanswered: int
    seconds: float
    usage: Usage


class EvalResult(Run):
    """A single run's members are at the top too. A sweep has only `usage` and these."""

    runs: list[Run]
    bad_rows: list[BadRow]
    dry_run: bool


class ReportTable(Record):
    title: str
    notes: list[str]
    rows: list[dict[str, str | float | None]]


class Section(Record):
    """The runs on one set of questions."""

    title: str | None
    tables: dict[str, ReportTable]


class ScoredRun(Scores):
    name: str
    folder: str


class Report(WithCsv, WithPage):
    sections: list[Section]
    runs: list[ScoredRun]

    def to_markdown(self) -> str:
        return self._forms["markdown"]

    def to_latex(self) -> str:
        return self._forms["latex"]
