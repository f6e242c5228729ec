import pytest
import vidask
from support.benchmarks import write_questions


@pytest.fixture
def engine(tmp_path):
    with vidask.Engine(store=tmp_path / "store", threads=1) as made:
        yield made


@pytest.fixture
def questions(scenes, tmp_path):
    """Three questions on `scenes`, whose answers are A, B and C."""
    file = tmp_path / "questions.jsonl"
    rows = [
        {"id": shape, "video": str(scenes), "question": f"What colour is the {shape}?", "answer": place}
        | {"options": ["red", "blue", "yellow"], "type": "colour", "spans": [[2 * place, 2 * place + 2]]}
        for place, shape in enumerate(["circle", "square", "triangle"])
    ]
    write_questions(file, rows)
    return file
