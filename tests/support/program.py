import json
import os
import subprocess

PROGRAM = os.environ["VIDASK_PROGRAM"]


def run(*arguments, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stderr
    return done


def json_of(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)
