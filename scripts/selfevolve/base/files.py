"""Reading and writing single files without changing what was not meant to change."""

from __future__ import annotations

import os
import stat

from .errors import Refusal

MAX_BYTES = 256 << 20
TICK_NS = 20_000_000  # a file system with fine time stamps still takes them from a clock this coarse
BOM = b"\xef\xbb\xbf"


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """The text with its undecodable bytes replaced, for output and for SQLite."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def read_bytes(path: str) -> bytes | None:
    """The file's bytes, or None if it is absent. Any other failure raises, so it never passes for an empty file."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(info.st_mode):
        raise Refusal(f"{path} is not a regular file; move it away")
    if info.st_size > MAX_BYTES:
        raise Refusal(f"{path} is over the limit of {MAX_BYTES >> 20} MB; split it")
    with open(path, "rb") as file:
        return file.read()


def read_document(path: str) -> bytes | None:
    """Like read_bytes, but refuses a file that would look empty to the parsers and be spoilt by an append."""
    data = read_bytes(path)
    if data and data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Refusal(f"{path} is saved as UTF-16; save it as UTF-8")
    if data and b"\n" not in data and b"\r" in data:
        raise Refusal(f"{path} ends its lines with CR alone; save it with LF or CRLF")
    if data and b"\n>>>>>>> " in data:
        from .conflicts import refuse_conflicted

        refuse_conflicted(path, decode(data))
    return data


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
            info = os.stat(like)
            os.chmod(path, stat.S_IMODE(info.st_mode))
            if hasattr(os, "geteuid") and os.geteuid() == 0:
                os.chown(path, info.st_uid, info.st_gid)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def backdate(path: str) -> None:
    """Make sure that any later edit gets another time stamp, so that the index can trust this one at once."""
    info = os.stat(path)
    os.utime(path, ns=(info.st_atime_ns, info.st_mtime_ns - TICK_NS))


def write_atomic(path: str, data: bytes) -> None:
    """Replace one file that is not part of a store's memory; memory goes through a transaction."""
    target = os.path.realpath(path)
    require_writable(target)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        write_synced(staged, data, like=target)
        os.replace(staged, target)
    except BaseException:
        remove(staged)
        raise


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
    return os.path.join(os.path.normcase(path), "").startswith(os.path.join(os.path.normcase(folder), ""))
