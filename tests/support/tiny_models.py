import shutil
from pathlib import Path

TINY = Path(__file__).parents[1] / "local_models/tiny"


def copy_of_model(name, folder):
    shutil.copytree(TINY / name, folder, dirs_exist_ok=True)
    shutil.copy(TINY / "tokenizer.json", folder)
    return folder
