"""Damaged and wrong model files, and downloads that break off. All are copies, in caches of their own."""

import json
import random
import shutil

import pytest
from support.loopback import Hub
from support.program import json_of, run
from support.workloads import attempt


@pytest.fixture
def ask(tmp_path):
    """ask(model) gives the model's probabilities, or with a status its error's message."""
    (tmp_path / "captions.json").write_text('{"v": ["A dog runs.", "It stops."]}')
    command = ["ask", "v", "What runs?", "--option", "A dog", "--option", "A cat", "--evidence", 0, "--no-reply-cache"]
    command += ["--captions", tmp_path / "captions.json", "--strategy", "standard", "--store", tmp_path / "store"]

    def answer(model, status=0):
        result = json_of(*command, "--threads", 1, "--llm", model, status=status)
        return result["error"]["message"] if status else result["probabilities"]

    return answer


@pytest.fixture
def hub(llama, monkeypatch):
    with Hub(llama) as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        yield server


def with_zeros(content):
    middle = len(content) // 2
    return content[:middle] + bytes(4096) + content[middle + 4096 :]


def patched(**values):
    return lambda content: json.dumps(json.loads(content) | values).encode()


SPOILED = {
    "empty": lambda _: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "noise": lambda content: random.Random(0).randbytes(len(content)),
    "an error page": lambda _: b"<html><body>502 Bad Gateway</body></html>",
    "a Git LFS pointer": lambda _: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
    "other JSON": lambda _: b"[1, 2]",
}


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json"])
def test_a_damaged_file_is_named(llama, ask, name):
    right, file = ask(llama), llama / name
    whole = file.read_bytes()
    for spoil in SPOILED.values():
        file.write_bytes(spoil(whole))
        assert str(llama) in ask(llama, status=1)
    file.unlink()
    assert str(llama) in ask(llama, status=1)
    file.write_bytes(whole)
    assert ask(llama) == right


def test_a_config_that_does_not_fit_the_weights(llama, ask):
    file = llama / "config.json"
    whole = file.read_bytes()
    for key in "hidden_size", "vocab_size", "intermediate_size", "num_attention_heads", "num_hidden_layers", "head_dim":
        for value in 0, 7, 1 << 20, "many":
            file.write_bytes(patched(**{key: value})(whole))
            message = ask(llama, status=1)
            assert str(llama) in message or "config.json" in message


def test_a_model_of_the_wrong_role_or_with_another_ones_weights(llama, ask, footage, tmp_path, request):
    clip = request.path.parents[1] / "local_models/tiny/clip"
    assert "As a captioner or LLM" in ask(clip, status=1)
    for command, words in (
        (["complexity", footage, "--frame-encoder"], "As a frame encoder"),
        (["captions", footage, "--sampling", "dense", "--captioner"], "reads only text"),
        (["transcribe", request.path.parents[1] / "speech/train.opus", "--transcriber"], "As a transcriber"),
    ):
        done = attempt([*command, llama, "--store", tmp_path / "store"])
        assert done.returncode in (1, 2) and done.stderr.count(words) == 1, done.stderr
    shutil.copy(clip / "model.safetensors", llama)
    assert "model.safetensors has no tensor" in ask(llama, status=1)


def test_damaged_packed_weights_are_made_again(llama, ask, tmp_path):
    right = ask(llama)
    [packed] = (tmp_path / "cache").rglob("*.bin")
    whole = packed.read_bytes()
    for spoil in *SPOILED.values(), with_zeros, lambda content: content[:64] + bytes(1024) + content[1088:]:
        packed.write_bytes(spoil(whole))
        assert ask(llama) == right
        assert packed.read_bytes() == whole

    # A copy of the cache is only checked.
    packed.touch()
    before = packed.stat()
    assert (ask(llama), packed.stat().st_ino) == (right, before.st_ino)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_download_that_is_damaged_later_is_mended_as_the_message_says(hub, ask, tmp_path, name):
    run("models", "fetch", "hf:owner/model")
    [file] = (tmp_path / "hub").rglob(name)
    file.write_bytes(with_zeros(file.read_bytes()))
    message = ask("hf:owner/model", status=1)
    assert name in message
    run(*message.split("first run: vidask ")[1].split())
    assert ask("hf:owner/model") == ask(hub.folder)


def test_a_download_that_breaks_off_continues_from_there(hub, ask):
    hub.breaks_off_at = 5000
    assert "The next run continues from byte 5000" in ask("hf:owner/model", status=1)
    hub.breaks_off_at = None
    assert ask("hf:owner/model") == ask(hub.folder)
    assert hub.weight_bytes_sent == (hub.folder / "model.safetensors").stat().st_size


@pytest.mark.parametrize("variable", ["HF_HUB_CACHE", "VIDASK_CACHE"])
def test_a_full_cache(hub, ask, disk, monkeypatch, variable):
    right = ask(hub.folder)
    monkeypatch.setenv(variable, str(disk.folder))
    for room in range(0, 60_000, 12_000):
        disk.leave_free(room // 4)
        message = ask("hf:owner/model", status=1)
        assert str(disk.folder) in message and ("No space left" in message or "MB free" in message)
    disk.leave_free(10_000_000)
    assert ask("hf:owner/model") == right
    assert list(disk.folder.rglob("*.tmp")) == []
    disk.set_read_only(True)
    assert ask("hf:owner/model") == right
