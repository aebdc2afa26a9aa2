"""A rewrite never changes who may read or write a file."""

import os
import struct
import sys

import pytest

from mie_lsp.workspace.files import read_file
from mie_lsp.workspace.writing import replace_source

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets ACLs as Linux stores them")

OWNER, USER, GROUP, MASK, OTHERS = 1, 2, 4, 16, 32
# Its mask shows as the group's mode, so a copy of the mode alone would let the group write.
ACL = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHi", *entry)
    for entry in [(OWNER, 6, -1), (USER, 6, 4242), (GROUP, 4, -1), (MASK, 6, -1), (OTHERS, 0, -1)]
)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.mie").write_text("the old text")
    (tmp_path / "a.mie").chmod(0o640)
    return tmp_path / "a.mie"


def access(path):
    status = path.stat()
    attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return status.st_uid, status.st_gid, status.st_mode, attributes


def assert_keeps_access(path, *, in_place):
    before, inode = access(path), path.stat().st_ino
    replace_source(path, read_file(path), "new")
    assert (path.read_text(), access(path), os.listdir(path.parent)) == ("new", before, ["a.mie"])
    assert (path.stat().st_ino == inode) == in_place


def test_an_acl_and_other_attributes_stay(file):
    os.setxattr(file, "system.posix_acl_access", ACL)
    os.setxattr(file, "user.origin", b"a test")
    assert_keeps_access(file, in_place=False)


def test_the_default_acl_of_the_folder_is_not_taken_on(file):
    os.setxattr(file.parent, "system.posix_acl_default", ACL)
    assert_keeps_access(file, in_place=False)


def test_the_group_stays(file):
    os.chown(file, -1, 4242 if os.getuid() == 0 else max([os.getgid(), *os.getgroups()]))
    assert_keeps_access(file, in_place=False)


@pytest.mark.parametrize("call", ["chown", "setxattr"])
def test_a_file_that_no_copy_can_equal_is_overwritten(file, monkeypatch, call):
    def refuse(*_):
        raise PermissionError

    os.setxattr(file, "user.origin", b"a test")
    monkeypatch.setattr(os, call, refuse)
    assert_keeps_access(file, in_place=True)


def test_a_file_is_overwritten_where_its_acl_cannot_be_read(file, monkeypatch):
    inode = file.stat().st_ino
    monkeypatch.delattr(os, "listxattr")
    replace_source(file, read_file(file), "new")
    assert (file.read_text(), file.stat().st_ino) == ("new", inode)
