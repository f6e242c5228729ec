import pytest
from support.disks import Disk, can_mount
from support.loopback import CountingModel
from support.tiny_models import copy_of_model
from support.workloads import make_footage

# A user namespace can be entered only before the first thread starts.
can_mount()


@pytest.fixture
def disk(tmp_path):
    if not can_mount():
        pytest.skip("mounting a small disk needs root, or user namespaces")
    with Disk(tmp_path / "disk") as mounted:
        yield mounted


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    return make_footage(tmp_path_factory.mktemp("footage"))


@pytest.fixture
def model():
    with CountingModel() as server:
        yield server


@pytest.fixture
def llama(tmp_path, monkeypatch):
    """A copy of a tiny text model, with empty caches."""
    monkeypatch.setenv("VIDASK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return copy_of_model("llama", tmp_path / "llama")
