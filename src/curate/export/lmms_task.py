"""The hooks that task.yaml names. Videos are found from this file, so the folder may be moved."""

from pathlib import Path
from string import ascii_uppercase
from typing import Any

from lmms_eval.tasks._task_utils.mcq_extract import extract_mcq_answer

Row = dict[str, Any]


def video_of(row: Row, *_: object) -> list[str]:
    return [str(Path(__file__).absolute().parent / row["video"])]


def prompt_of(row: Row, *_: object) -> str:
    options = "".join(f"{ascii_uppercase[place]}. {option}\n" for place, option in enumerate(row["options"]))
    return f"Question: {row['question']}\nChoices:\n{options}Answer with the letter."


def messages_of(row: Row, *_: object) -> list[Row]:
    """Left to itself, lmms-eval takes a WebM file for sound."""
    content = [{"type": "video", "url": video_of(row)[0]}, {"type": "text", "text": prompt_of(row)}]
    return [{"role": "user", "content": content}]


def right_letter(row: Row) -> str:
    return ascii_uppercase[row["answer"]]


def result_of(row: Row, replies: list[str]) -> dict[str, Row]:
    """A reply that names no option is wrong."""
    letters = list(ascii_uppercase[: len(row["options"])])
    letter = extract_mcq_answer(replies[0], letters)
    is_right = letter in letters and row["options"][letters.index(letter)] == row["options"][row["answer"]]
    return {"accuracy": {"id": row["id"], "video": row["video"], "score": float(is_right)}}


def accuracy_of(results: list[Row]) -> float:
    """From 0 to 1, as lmms-eval's standard errors are."""
    return sum(result["score"] for result in results) / len(results)
