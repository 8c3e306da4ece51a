"""Run a program on a terminal and type into it: type_keys.py '[[TEXT TO WAIT FOR, KEYS], ...]' PROGRAM..."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import sys
import termios
import time

PATIENCE = 150
NOT_LETTERS = r"\x1b\[[0-9;?<>]*[a-zA-Z]|\s"  # a program may move the cursor where a space would stand


def read(terminal, seconds):
    if not select.select([terminal], [], [], seconds)[0]:
        return b""
    data = os.read(terminal, 65536)
    if b"\x1b[6n" in data:  # it asks where the cursor is
        os.write(terminal, b"\x1b[1;1R")
    return data


def wait_for(terminal, text):
    screen = b""
    deadline = time.monotonic() + PATIENCE
    while text.replace(" ", "") not in re.sub(NOT_LETTERS, "", screen.decode(errors="replace")):
        if time.monotonic() > deadline:
            sys.exit(f"{text!r} never came: {re.sub(NOT_LETTERS, '', screen.decode(errors='replace'))[-2000:]}")
        screen += read(terminal, 0.1)
    time.sleep(1.5)  # keys that come at once are taken for a paste, or dropped


def main(script, *argv):
    child, terminal = pty.fork()
    if not child:
        os.execvpe(argv[0], argv, {**os.environ, "TERM": "xterm-256color"})
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 140, 0, 0))
    try:
        for text, keys in json.loads(script):
            wait_for(terminal, text)
            os.write(terminal, keys.encode())
    finally:
        os.kill(child, signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
