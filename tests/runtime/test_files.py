import errno
import os

import pytest

from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.files import read_bytes, write_atomically


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_text("old")
    return tmp_path / "old"


@pytest.mark.skipif(os.name != "posix", reason="Needs links and permission bits.")
def test_keeps_permissions_and_follows_links(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, "é\n")
    assert link.is_symlink()
    assert (read_bytes(old), old.stat().st_mode & 0o777) == (b"\xc3\xa9\n", 0o640)


def test_a_full_disk_leaves_the_old_file_and_no_litter(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SvmguiError, match="No space left"):
        write_atomically(old, b"new")
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(SvmguiError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_text() == "old"


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="Root may write anywhere.")
def test_a_read_only_folder_is_refused(old):
    old.parent.chmod(0o555)
    with pytest.raises(SvmguiError, match="Permission denied"):
        write_atomically(old, b"new")
    old.parent.chmod(0o755)
    assert old.read_text() == "old"


def test_missing_paths_and_folders(tmp_path):
    with pytest.raises(SvmguiError, match="folder does not exist"):
        write_atomically(tmp_path / "absent" / "file", b"")
    with pytest.raises(SvmguiError, match="Cannot write"):
        write_atomically(tmp_path, b"")
    with pytest.raises(SvmguiError, match=r"Cannot read .*absent"):
        read_bytes(tmp_path / "absent")
    with pytest.raises(SvmguiError, match="is a folder"):
        read_bytes(tmp_path)
