import shutil
import subprocess
from pathlib import Path

from support.program import PROGRAM, json_of, run

BUILD = Path(PROGRAM).parents[1]


def test_no_library_is_loaded_from_the_current_folder(tmp_path):
    for name in ["libc.so.6", "libm.so.6", "libdl.so.2", "libresolv.so.2"]:
        (tmp_path / name).write_text("not a library")
    assert run("--version", cwd=tmp_path).stdout.startswith("vidask ")


def test_support_files_are_found_beside_the_library(tmp_path):
    shutil.copytree(BUILD / "lib", tmp_path / "lib", symlinks=True)
    (tmp_path / "bin").mkdir()
    program = shutil.copy(PROGRAM, tmp_path / "bin")
    (tmp_path / "questions.csv").write_text("id,video,question,answer\n1,a,What?,x\n")
    (tmp_path / "answers.csv").write_text("id,answer\n1,x\n")
    arguments = ["score", "questions.csv", "--predictions", "answers.csv"]
    assert json_of(*arguments, cwd=tmp_path)["correct"] == 1

    assert subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, check=False).returncode == 0
    (tmp_path / "lib/vidask/libvidask_arrow.so").unlink()
    failed = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert f"{tmp_path}/lib/vidask/libvidask_arrow.so" in failed.stderr
