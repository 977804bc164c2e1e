import errno
import os

import pytest

from referee.store import data_folder


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_written_file_is_readable_only_by_its_owner(tmp_path):
    data_folder.write_atomically(tmp_path / "key", b"secret")
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600


def test_a_failed_write_keeps_the_old_content_and_leaves_no_temporary_file(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    data_folder.write_atomically(tmp_path / "key", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space left"):
        data_folder.write_atomically(tmp_path / "key", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"key": b"old"}
