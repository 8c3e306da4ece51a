#!/usr/bin/env python3
"""Expire, measure or compact MEMORY.md."""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
try:
    from selfevolve.main import main
except ModuleNotFoundError:
    sys.exit("This script needs the selfevolve/ folder beside it. `evolve.py bundle DIR` makes single-file copies.")

if __name__ == "__main__":
    sys.exit(main("janitor"))
