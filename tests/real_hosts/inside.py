"""The first process of the sandbox: serves the scripted model and runs one command for each line of input.

When it ends, the kernel ends everything that a host left running.
"""

import json
import subprocess
import sys
import tempfile
import threading

from scripted_model import Model


def run(model, argv, cwd, env, steps):
    model.steps, model.requests = steps, []
    # Files, since a pipe would stay open for as long as a background process lives.
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        limited = ["timeout", "-k", "3", "600", *argv]
        code = subprocess.call(limited, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err)
        out.seek(0)
        err.seek(0)
        return {"code": code, "out": out.read(), "err": err.read(), "requests": model.requests}


def main(programs, mount_point, scratch):
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "--bind", programs, mount_point], check=True)
    # OpenClaw writes logs and locks to /tmp whatever TMPDIR says.
    subprocess.run(["mount", "--bind", scratch, "/tmp"], check=True)
    model = Model()
    threading.Thread(target=model.serve_forever, daemon=True).start()
    for line in sys.stdin:
        print(json.dumps(run(model, **json.loads(line))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
