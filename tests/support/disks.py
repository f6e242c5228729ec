"""Small file systems that really fill up, mounted where no other process sees them."""

import functools
import os
import subprocess
from pathlib import Path


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True, capture_output=True)


@functools.cache
def can_mount():
    """Moves this thread, and the programs that it starts, into a mount namespace of its own."""
    user, group = os.getuid(), os.getgid()
    try:
        os.unshare(os.CLONE_NEWNS | (os.CLONE_NEWUSER if user else 0))
        if user:
            for name, text in ("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1"):
                Path("/proc/self", name).write_text(text)
        mount("--make-rprivate", "/")
    except (OSError, subprocess.CalledProcessError):
        return False
    return True


class Disk:
    """A tmpfs on `folder`, for a thread in which can_mount() was true."""

    def __init__(self, folder):
        assert can_mount(), "this needs root, or user namespaces"
        self.folder = folder

    def __enter__(self):
        self.folder.mkdir()
        mount("-t", "tmpfs", "-o", "size=500m", "tmpfs", self.folder)
        # A size of 0 would mean no limit.
        (self.folder / ".ballast").write_bytes(b"x")
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.folder], check=True)

    def used(self):
        status = os.statvfs(self.folder)
        return (status.f_blocks - status.f_bfree) * status.f_frsize

    def leave_free(self, size):
        mount("-o", f"remount,size={self.used() + size}", self.folder)

    def set_read_only(self, is_read_only):
        mount("-o", "remount," + ("ro" if is_read_only else "rw"), self.folder)
