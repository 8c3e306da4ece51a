"""Reading and writing single files without changing what was not meant to change."""

from __future__ import annotations

import os
import stat
import time

from .errors import Refusal

MAX_BYTES = 256 << 20
TICK_NS = 20_000_000  # a file system with fine time stamps still takes them from a clock this coarse
BOM = b"\xef\xbb\xbf"
_READER_PATIENCE = 0.5  # seconds


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """The text with its undecodable bytes replaced, for output and for SQLite."""
    if text.isascii():
        return text
    return text.encode("utf-8", "replace").decode()


def read_bytes(path: str) -> bytes | None:
    """The file's bytes, or None if it is absent. Any other failure raises, so it never passes for an empty file."""
    if size_of(path) is None:
        return None
    with open(path, "rb") as file:
        return file.read()


def read_span(path: str, start: int, end: int) -> bytes:
    """Part of a file; less, or nothing, if the file is shorter or absent."""
    if size_of(path) is None:
        return b""
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(end - start)


def size_of(path: str) -> int | None:
    """None if the file is absent. Refuses what is no regular file or is too large to read."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(info.st_mode):
        raise Refusal(f"{path} is not a regular file; move it away")
    if info.st_size > MAX_BYTES:
        raise Refusal(f"{path} is over the limit of {MAX_BYTES >> 20} MB; split it")
    return info.st_size


def read_document(path: str) -> bytes | None:
    """Like read_bytes, but refuses a file that the parsers would misread and that an append would spoil."""
    data = read_bytes(path)
    if not data:
        return data
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Refusal(f"{path} is saved as UTF-16; save it as UTF-8")
    if b"\n" not in data and b"\r" in data:
        raise Refusal(f"{path} ends its lines with CR alone; save it with LF or CRLF")
    if path.lower().endswith(".md") and not _is_plain_utf8(data):
        from .encodings import refuse_other_encoding

        refuse_other_encoding(path, data)
    if b"\n>>>>>>> " in data:
        from .conflicts import refuse_conflicted

        refuse_conflicted(path, decode(data))
    return data


def _is_plain_utf8(data: bytes) -> bool:
    try:
        if not data.isascii():
            data.decode()
    except UnicodeDecodeError:
        return False
    return b"\0" not in data


def read_text(path: str) -> str:
    """A file's text for reading only: no BOM, and empty if the file is absent."""
    return decode(read_document(path) or b"").lstrip("\ufeff")


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def require_writable(path: str) -> None:
    # A rename would replace a read-only file, and root passes os.access, so the mode is checked too.
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        raise Refusal(f"{path} is read-only; make it writable")


def write_synced(path: str, data: bytes, like: str = "") -> None:
    """Create a file with the mode and owner of the file `like`, if there is one, and flush it to disk."""
    remove(path)
    with open(path, "xb") as file:
        if os.path.exists(like):
            copy_access(like, path)
        else:
            copy_owner(os.path.dirname(path), path)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def append_synced(path: str, data: bytes) -> None:
    with open(path, "ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def copy_access(source: str, path: str) -> None:
    os.chmod(path, stat.S_IMODE(os.stat(source).st_mode))
    copy_owner(source, path)


def copy_owner(source: str, path: str) -> None:
    """What root makes in someone's folder must stay theirs to change."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        info = os.stat(source)
        try:
            os.chown(path, info.st_uid, info.st_gid, follow_symlinks=False)
        except OSError:
            pass  # in a container, root may be unable to name that owner


def make_folder(folder: str, mode: int = 0o777) -> None:
    """Like os.makedirs, but each new folder belongs to the owner of the one above it."""
    if os.path.isdir(folder):
        return
    parent = os.path.dirname(folder)
    if parent != folder:
        make_folder(parent)
    os.makedirs(folder, mode, exist_ok=True)
    copy_owner(parent, folder)


def backdate(path: str) -> None:
    """Make sure that any later edit gets another time stamp, so that the index can trust this one at once."""
    info = os.stat(path)
    try:
        os.utime(path, ns=(info.st_atime_ns, info.st_mtime_ns - TICK_NS))
    except PermissionError:
        pass  # only its owner may; the index then reads the file once more


def write_atomic(path: str, data: bytes) -> None:
    """Replace one file that is not part of a store's memory; memory goes through a transaction."""
    target = os.path.realpath(path)
    require_writable(target)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        write_synced(staged, data, like=target)
        replace_file(staged, target)
    except BaseException:
        remove(staged)
        raise


def replace_file(source: str, target: str) -> None:
    """Windows refuses while either file is open, so a reader or a virus scanner is given a moment."""
    deadline = time.monotonic() + _READER_PATIENCE
    while True:
        try:
            return os.replace(source, target)
        except PermissionError:
            if os.name != "nt" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def sync_folder(folder: str) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.remove(path)


def is_within(path: str, folder: str) -> bool:
    return _as_folder(path).startswith(_as_folder(folder))


def _as_folder(path: str) -> str:
    return os.path.join(os.path.normcase(path), "")
