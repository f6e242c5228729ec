"""Writes videomme.parquet: three made-up questions in Video-MME's layout, in two row groups. Needs pyarrow."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

table = pa.table(
    {
        "video_id": ["001", "001", "002"],
        "duration": pa.array(["short", "short", "long"]).dictionary_encode(),
        "domain": ["Knowledge", "Knowledge", None],
        "sub_category": ["Astronomy"] * 3,
        "videoID": ["-aB1", "-aB1", "x9"],
        "question_id": ["001-1", "001-2", "002-1"],
        "task_type": ["Counting Problem", "Object Recognition", "Counting Problem"],
        "question": pa.array(["How many moons?", "What rises?", "How many cafés?"], pa.large_string()),
        "options": [["A. 1.", "B. 2."], ["A. The sun.", "B. A kite.", "C. Smoke."], ["A. Two.", "B. Three."]],
        "answer": ["B", "C", "A"],
        "views": [14012319794, None, 3],
        "thumbnail": [{"bytes": b"\xff\xd8", "scale": 0.5}] * 3,
    }
)
pq.write_table(table, Path(__file__).with_name("videomme.parquet"), row_group_size=2, write_statistics=False)
