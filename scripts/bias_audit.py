#!/usr/bin/env python3
"""Prove that eviction does what the policy says."""

import os
import sys

here = os.path.dirname(os.path.realpath(__file__))
# In a wheel the skill lies inside the package.
sys.path.insert(0, here.rpartition(os.path.join(os.sep, "selfevolve", "skill", "scripts"))[0] or here)
try:
    from selfevolve.main import main
except ModuleNotFoundError:
    print("Copy this script with its selfevolve/ folder, or use `evolve.py bundle DIR` for one file.", file=sys.stderr)
    sys.exit(2)
del sys.path[0]  # nothing else there may stand in for the standard library

if __name__ == "__main__":
    sys.exit(main("audit"))
