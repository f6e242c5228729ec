"""One spreadsheet from an untidy folder."""

import re

import pytest
from support.adverts import AdvertModel, as_shown, make_adverts, make_table, rows_of
from support.program import run


@pytest.fixture(scope="module")
def tabled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyst")
    statuses = make_adverts(folder / "ads", 10)
    with AdvertModel() as model:
        yield statuses, make_table(folder / "ads", folder / "store", model), folder, model


def test_each_video_has_one_row_under_its_own_name(tabled):
    statuses, table, *_ = tabled
    rows = rows_of(table.stdout)
    assert sorted((row["path"], row["status"]) for row in rows) == sorted(
        (as_shown(path), status) for path, status in statuses.items()
    )
    assert all(bool(row["problem"]) == (row["status"] != "ok") for row in rows)


def test_the_other_files_are_counted(tabled):
    _, table, *_ = tabled
    assert "left out: 2 .png, 1 .mp3, 1 .pdf, 1 with no ending\n" in table.stderr.decode()


def test_answers_keep_their_accents_and_are_no_formulas(tabled):
    _, table, *_ = tabled
    brands = [row["brand"] for row in rows_of(table.stdout) if row["status"] == "ok"]
    assert brands and all(brand.startswith("'=Crème \"") and brand.endswith('", brûlée') for brand in brands)


def test_a_second_run_gives_the_same_and_asks_nothing(tabled):
    _, table, folder, model = tabled
    asked = len(model.requests)
    assert make_table(folder / "ads", folder / "store", model).stdout == table.stdout
    assert len(model.requests) == asked


def test_progress_counts_all_the_videos(tabled, tmp_path):
    _, _, folder, _ = tabled
    with AdvertModel() as model:
        model.reply_seconds = 0.15  # So that it lasts until a log's first line.
        options = [*model.options(), "--concurrency", 1, "--store", tmp_path]
        log = run("captions", folder / "ads", *options, status=3).stderr
    totals = re.findall(r"% \(\d+ of (.*?)\)", log)
    assert totals and all(int(total) > 10 for total in totals)
