"""scripts/reliability/limits.py times the same cases."""

import pytest
from support.past_limits import CAN_CAP_MEMORY, Inputs, cap_memory, nested, refusals
from support.program import json_of
from support.workloads import attempt


def test_each_limit_is_refused_by_name_under_a_memory_cap(tmp_path):
    assert {name: fault for name, _, fault in refusals(tmp_path) if fault} == {}


def test_a_template_just_within_the_limit_is_filled_in(tmp_path, model):
    inputs = Inputs(tmp_path)
    for code in "{{" + "(" * 1990 + "1" + ")" * 1990 + "}}", "{% if 1 %}" * 490 + "x" + "{% endif %}" * 490:
        arguments = inputs.ask("--prompt", inputs.file("deep.inja", code), *model.options())
        assert json_of(*arguments, "--store", tmp_path)["answer"]


def test_a_reply_that_is_nested_deeply_is_a_failed_request(tmp_path, model):
    inputs = Inputs(tmp_path)
    model.answer = lambda *_: (400, {}, f'{{"error": {nested(30_000)}}}'.encode())
    assert json_of(*inputs.ask(*model.options()), "--store", tmp_path, status=1)["error"]["code"] == "network"


@pytest.mark.skipif(not CAN_CAP_MEMORY, reason="a sanitizer cannot run under a memory cap")
def test_a_file_within_the_limits_that_outgrows_the_memory_is_an_error(tmp_path):
    inputs = Inputs(tmp_path)
    numbers = inputs.file("numbers.json", b"[" + b"0," * 25_000_000 + b"0]")
    for arguments in inputs.eval(numbers), ["ask", "v", "Why?", "--captions", numbers]:
        done = attempt([*arguments, "--store", tmp_path, "--threads", 1], preexec_fn=lambda: cap_memory(700_000_000))
        assert done.returncode == 1 and "memory" in done.stderr


@pytest.mark.skipif(not CAN_CAP_MEMORY, reason="a sanitizer cannot run under a memory cap")
def test_more_threads_than_the_system_allows_is_an_error(tmp_path, scenes):
    done = attempt(["shots", scenes, "--store", tmp_path, "--threads", 1024], preexec_fn=lambda: cap_memory(10**9))
    assert done.returncode == 1 and "smaller --threads" in done.stderr
