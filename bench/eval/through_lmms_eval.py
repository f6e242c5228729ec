"""Runs a question file as a task of lmms-eval, with vidask as its model, and compares that with `vidask.evaluate`.

Needs a Python that has both packages.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import vidask

TASK = """
task: own_questions
dataset_path: json
dataset_kwargs: {data_files: {test: questions.jsonl}}
test_split: test
output_type: generate_until
doc_to_visual: !function task.video_of
doc_to_text: prompt
doc_to_target: letter
metric_list: [{metric: exact_match, aggregation: mean, higher_is_better: true}]
"""


def write_task(questions: Path, limit: int, folder: Path) -> list[str]:
    """Gives the ids of its questions."""
    rows = [row for row in map(json.loads, questions.read_text().splitlines()) if row.get("options")][:limit]
    with (folder / "questions.jsonl").open("w") as file:
        for row in rows:
            options = "".join(f"{chr(65 + i)}. {option}\n" for i, option in enumerate(row["options"]))
            more = {
                "video": str(questions.resolve().parent / row["video"]),
                "prompt": f"{row['question']}\n{options}Answer with the letter only.",
                "letter": chr(65 + row["answer"]),
            }
            print(json.dumps({name: row[name] for name in ("id", "question", "options", "answer")} | more), file=file)
    (folder / "task.yaml").write_text(TASK)
    (folder / "task.py").write_text("def video_of(row):\n    return [row['video']]\n")
    return [row["id"] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path, help="a question file in JSON Lines, beside its videos")
    parser.add_argument("--limit", type=int, default=10)
    parser.add_argument("--model", default="smolvlm2-500m")
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ids = write_task(given.questions, given.limit, folder)
        arguments = f"model={given.model},threads={given.threads},store=store"
        task = ["--include_path", ".", "--tasks", "own_questions", "--log_samples", "--output_path", "logs"]
        lmms_eval = [sys.executable, "-m", "lmms_eval", "--model", "vidask", "--model_args", arguments, *task]
        subprocess.run(lmms_eval, cwd=folder, check=True)
        samples = map(json.loads, next(folder.glob("logs/**/*samples*.jsonl")).read_text().splitlines())
        theirs = {ids[sample["doc_id"]]: "".join(sample["filtered_resps"]) for sample in samples}

        with vidask.Engine(store=folder / "store", threads=given.threads) as engine:
            result = engine.evaluate(
                folder / "questions.jsonl", out=folder / "run", model=given.model, pick="relevant", reply_cache=False
            )
        answers = map(json.loads, (folder / "run/answers.jsonl").read_text().splitlines())
        same = sum(theirs[row["id"]] == chr(65 + row["choice"]) for row in answers)
    print(f"vidask.evaluate: {result.correct} of {result.count} right; the same choice as in lmms-eval on {same}")
    sys.exit(same != len(ids))


if __name__ == "__main__":
    main()
