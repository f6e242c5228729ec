"""Writes python/vidask/options.py, the keywords' types, from the option tables of the built module.

Run it after changing an option:
    PYTHONPATH=build/release/python build/test-tools/bin/python scripts/write_python_options.py
"""

import json
import textwrap
from pathlib import Path

from vidask import _native
from vidask._keywords import keyword_of
from vidask._own_models import ROLES

FILE = Path(__file__).parents[1] / "python/vidask/options.py"
HEAD = '''"""The keywords of each call. Written by scripts/write_python_options.py from the option tables: do not edit."""

# fmt: off
import os
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias, TypedDict

from vidask._runner import Progress
from vidask.models import AnyModel

StrPath: TypeAlias = str | os.PathLike[str]


class CallOptions(TypedDict, total=False):
    on_progress: Callable[[Progress], object] | None
    """Is told how long work is going."""
'''
TYPES = {"flag": "bool", "integer": "int", "number": "float", "time": "float | str", "text": "str", "path": "StrPath"}


def member_of(name: str, about: str, kind: str, is_list: bool, choices: list[str], default: str) -> str:
    hint = f"Literal{json.dumps(choices)}" if kind == "choice" else "AnyModel" if name in ROLES else TYPES[kind]
    if is_list:
        hint += f" | Iterable[{hint}]"
    shown = default.capitalize() if kind == "flag" else default
    about = about.replace('"', "'") + (f". Default: {shown}." if default else ".")
    return f"    {keyword_of(name)}: {hint} | None\n" + textwrap.indent(textwrap.fill(f'"""{about}"""', 116), "    ")


def source() -> str:
    """A class inherits from the earlier ones whose members it has too."""
    classes: dict[str, list[str]] = {}
    text = HEAD
    for call, table in sorted(_native.tables.items(), key=lambda item: len(item[1])):
        if not table:
            continue
        name = call.title().replace("_", "") + "Options"
        members = [member_of(*option) for option in table]
        bases, own = [], members
        for earlier, theirs in reversed(classes.items()):
            if len(theirs) > 2 and set(theirs) <= set(members) and set(theirs) & set(own):
                bases.append(earlier)
                own = [member for member in own if member not in theirs]
        classes[name] = members
        root = "TypedDict" if call == "engine" else "CallOptions"
        text += f"\n\nclass {name}({', '.join(bases) or root}, total=False):\n" + ("\n".join(own) or "    pass") + "\n"
    return text


if __name__ == "__main__":
    FILE.write_text(source())
