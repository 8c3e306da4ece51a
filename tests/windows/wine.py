"""Runs pytest on a Windows Python under wine, with no network, as a user whose name has a space in it.

It needs Linux on x86-64, `wine` and `micromamba`. Python comes from conda-forge and pytest from PyPI, once.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CACHE = Path(os.environ.get("SELF_EVOLVE_WINDOWS_CACHE") or Path(tempfile.gettempdir(), "self-evolve-windows"))
PACKAGES = ["python=3.12"]
WHEELS = ["pytest", "hypothesis", "colorama"]
PREFIX = CACHE / "wine"
PYTHON = CACHE / "python"
# Python takes its own C runtime, since wine's sets no errno when a lock is refused; and pipes, as from a host.
RUN = r"""[ -d "$WINEPREFIX" ] || {
    wine wineboot -i && wine winecfg -v win10
    for program in python.exe pythonw.exe; do
        wine reg add "HKCU\Software\Wine\AppDefaults\\$program\DllOverrides" /v ucrtbase /d native,builtin
    done
} >/dev/null 2>&1 </dev/null
{ : | wine "$@" 2>&1; echo $? >"$TMPDIR/status"; } | cat
wineserver -k; wineserver -w; exit "$(cat "$TMPDIR/status")"
"""


def fetch_python():
    done = CACHE / "installed"
    wanted = " ".join(PACKAGES + WHEELS)
    if done.exists() and done.read_text() == wanted:
        return
    shutil.rmtree(PYTHON, ignore_errors=True)
    create = ["micromamba", "create", "-qy", "-p", PYTHON, "--platform", "win-64", "-c", "conda-forge"]
    subprocess.run([*create, *PACKAGES], check=True)
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # a lower-case twin of Lib, which Windows could not have
    install = [sys.executable, "-m", "pip", "install", "-q", "--target", PYTHON / "Lib" / "site-packages"]
    for_windows = ["--platform", "win_amd64", "--python-version", "3.12", "--only-binary", ":all:"]
    subprocess.run([*install, *for_windows, *WHEELS], check=True)
    done.write_text(wanted)


def environment(scratch):
    return {
        "HOME": scratch,
        "TMPDIR": scratch,
        "USER": "Test User",
        "LANG": "C.UTF-8",
        "PATH": "/usr/bin:/bin",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Python's `platform` would ask wine's unfinished WMI, and a crash would wait in the debugger.
        "WINEDLLOVERRIDES": "mscoree,mshtml,wbemprox,winedbg.exe=",
        "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
    }


def main(words):
    for program in ("wine", "micromamba", "unshare"):
        if not shutil.which(program):
            sys.exit(f"{program} is needed to run Windows Python here; see references/install.md")
    fetch_python()
    isolate = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        isolate.append("--map-root-user")
    pytest = [PYTHON / "python.exe", "-m", "pytest", "-q", "-p", "no:cacheprovider", *words]
    with tempfile.TemporaryDirectory(prefix="self-evolve-") as scratch:
        return subprocess.run([*isolate, "sh", "-c", RUN, "sh", *pytest], env=environment(scratch)).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
