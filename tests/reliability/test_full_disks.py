"""Each command is given a little more room until it finishes, and so meets a full disk at many points."""

import itertools

from support import workloads
from support.program import json_of, run
from support.serving import Server
from support.workloads import QUICK, attempt, files_in, stored_work


def with_growing_room(disk, command, step, kept=set):
    """Gives the number of failures. What `kept` gives may only grow."""
    for failures in itertools.count():
        before = kept()
        disk.leave_free(failures * step)
        done = attempt(command)
        assert kept() >= before
        if done.returncode == 0:
            return failures
        told = [line for line in done.stderr.splitlines() if "No space left" in line or "disk that is full" in line]
        assert (done.returncode, done.stdout, len(told)) == (1, "", 1), done.stderr
        assert str(disk.folder) in told[0]


def test_index_stops_at_once_and_then_continues(disk, tmp_path, footage, model):
    options = [*QUICK, *model.options(), "--concurrency", 1]
    run(*workloads.index_steps(footage, tmp_path, options)[0])
    needed = len(model.requests)
    [command] = workloads.index_steps(footage, disk.folder, options)
    failures = with_growing_room(disk, command, 60_000, lambda: stored_work(disk.folder))
    assert failures >= 4
    assert stored_work(disk.folder) == stored_work(tmp_path)
    assert len(model.requests) - 2 * needed <= 2 * failures


def test_eval_counts_no_question_as_wrong_for_a_full_store_or_run_folder(disk, tmp_path, footage, model):
    run(*workloads.eval_steps(footage, tmp_path, tmp_path / "quiet", model.options())[0])
    for store, out, step in (tmp_path, disk.folder / "run", 4096), (disk.folder, tmp_path / "run", 100_000):
        [command] = workloads.eval_steps(footage, store, out, model.options())
        assert with_growing_room(disk, command, step, lambda out=out: workloads.answers(out)) >= 3
        assert workloads.untimed(workloads.answers(out)) == workloads.untimed(workloads.answers(tmp_path / "quiet"))
        assert files_in(out) == files_in(tmp_path / "quiet")


def test_a_project_keeps_each_change_and_ends_the_same(disk, tmp_path, footage, model):
    quiet, project = tmp_path / "quiet", disk.folder / "project"
    for command in workloads.curate_steps(footage, tmp_path, quiet, model.options()):
        run(*command)
    for command in workloads.curate_steps(footage, tmp_path, project, model.options()):
        assert with_growing_room(disk, command, 60_000, lambda: workloads.project_work(project)) >= 1
    assert workloads.project_state(project) == workloads.project_state(quiet)
    assert files_in(project) == files_in(quiet)

    run("curate", "export", quiet, "--out", tmp_path / "benchmark", "--store", tmp_path)
    command = ["curate", "export", quiet, "--out", disk.folder / "benchmark", "--store", tmp_path]
    assert with_growing_room(disk, command, 8192) >= 1
    assert files_in(disk.folder / "benchmark") == files_in(tmp_path / "benchmark")


def test_an_export_is_whole_or_leaves_the_old_file(disk, tmp_path, footage, model):
    run(*workloads.eval_steps(footage, tmp_path, tmp_path / "run", model.options())[0])
    quiet = tmp_path / "quiet"
    for name, command in {
        "all.timelines": ["export", "--images", "--store", tmp_path],
        "report.csv": ["report", tmp_path / "run", "--store", tmp_path],
        "frames": ["frames", footage / "0.mp4", "--count", 3],
    }.items():
        run(*command, "--out", quiet / name)
        assert with_growing_room(disk, [*command, "--out", disk.folder / name], 4096) >= 1
    disk.leave_free(0)
    run("export", "--store", tmp_path, "--out", disk.folder / "all.timelines", status=1)
    assert files_in(disk.folder) == files_in(quiet) | {".ballast"}
    assert all((disk.folder / name).read_bytes() == (quiet / name).read_bytes() for name in files_in(quiet))

    with (disk.folder / "out").open("w") as out:
        done = attempt(["export", tmp_path / "run"], stdout=out)
    assert done.returncode == 1 and "No space left" in done.stderr

    command = ["import", quiet / "all.timelines", "--store", disk.folder / "store"]
    assert with_growing_room(disk, command, 100_000) >= 2
    assert stored_work(disk.folder / "store") == {row for row in stored_work(tmp_path) if row[0] != "replies"}


def test_clips_leave_no_part_of_a_file(disk, tmp_path, footage, model):
    command = ["search", "number", footage, "--limit", 2, "--store", tmp_path, *QUICK, *model.options(), "--clips"]
    run(*command, tmp_path / "clips")
    disk.leave_free(4096)
    done = run(*command, disk.folder / "clips", status=3)
    assert "No space left" in done.stderr and files_in(disk.folder / "clips") == set() and done.stdout
    disk.leave_free(1_000_000)
    run(*command, disk.folder / "clips")
    assert files_in(disk.folder / "clips") == files_in(tmp_path / "clips")


def test_an_upload_that_does_not_fit_is_refused_and_the_server_goes_on(disk, footage):
    video = (footage / "0.mp4").read_bytes()
    with Server("serve", "--store", disk.folder) as server:

        def upload(status):
            return server.call("POST", "/api/videos", status, params={"name": "a.mp4", "index": False}, content=video)

        server.get("/api/videos")
        before = files_in(disk.folder)
        disk.leave_free(4096)
        assert "No space left" in upload(500)["error"]["message"]
        assert (server.get("/api/videos")["videos"], files_in(disk.folder)) == ([], before)
        disk.leave_free(10_000_000)
        assert upload(None)["name"] == "a.mp4"
    assert json_of("doctor", "--store", disk.folder)["problems"] == []
