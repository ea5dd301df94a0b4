import errno
import os

import pytest

from symbound.support.errors import InputError
from symbound.support.files import write_file


def test_writes_text_and_bytes_and_leaves_nothing_else(tmp_path):
    write_file(tmp_path / "a.txt", "ε ≤ δ\n")
    write_file(str(tmp_path / "b.bin"), b"\x00\xff")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "a.txt": "ε ≤ δ\n".encode(),
        "b.bin": b"\x00\xff",
    }


@pytest.mark.skipif(os.name == "nt", reason="needs links and permission bits")
def test_follows_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_file(link, "new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    target = tmp_path / "out.py"
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"out\.py: No space left"):
        write_file(target, "new")
    assert target.read_text() == "old" and list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize(("name", "cause"), [(".", "it is a folder"), ("missing/out.py", "there is no folder")])
def test_a_bad_path_is_named(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_file(tmp_path / name, "text")
