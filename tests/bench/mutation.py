"""Plant small faults in the code that moves or replaces a user's text, and count those that the tests catch.

    python3 tests/bench/mutation.py [eviction mover gate expiry transaction]

It works on a copy of the repository, and prints each fault that survives. It needs pytest and a POSIX system.
"""

import ast
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]
# The modules of each part, and the tests that must catch their faults.
PARTS = {
    "eviction": (["entries/eviction.py"], ["entries/test_evict.py"]),
    "mover": (
        ["entries/evict.py", "entries/decisions.py", "store/ledger_writer.py"],
        ["entries/test_mover.py", "entries/test_evict.py"],
    ),
    "gate": (["entries/gate.py"], ["entries/test_gate.py"]),
    "expiry": (["memory/expiry.py"], ["memory/test_expiry.py", "memory/test_janitor.py"]),
    "transaction": (
        ["store/transaction.py", "store/journal.py", "store/file_change.py", "store/displaced.py"],
        ["store/test_transaction.py", "store/test_other_writers.py"],
    ),
}
SECONDS_FOR_A_RUN = 300
SWAPS = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
}
OPPOSITE_CALLS = {"min": "max", "max": "min", "any": "all", "all": "any"}


def replacements(node):
    """The faulty forms of one node."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in SWAPS:
        yield ast.Compare(node.left, [SWAPS[type(node.ops[0])]()], node.comparators)
    elif isinstance(node, ast.BinOp) and type(node.op) in SWAPS:
        yield ast.BinOp(node.left, SWAPS[type(node.op)](), node.right)
    elif isinstance(node, ast.BoolOp):
        for dropped in node.values:
            yield ast.BoolOp(node.op, [value for value in node.values if value is not dropped])
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        yield ast.Constant(node.value + 1)
    elif isinstance(node, ast.Name) and node.id in OPPOSITE_CALLS:
        yield ast.Name(OPPOSITE_CALLS[node.id])
    elif isinstance(node, (ast.Raise, ast.AugAssign, ast.Break, ast.Continue)) or is_call_statement(node):
        yield ast.Pass()


def is_call_statement(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)


def mutants(source):
    """A description and the whole source, for each fault inside a function."""
    lines = source.encode().splitlines(keepends=True)
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    for node in dict.fromkeys(node for function in functions for node in ast.walk(function)):
        for replacement in replacements(node):
            faulty = ast.unparse(replacement)
            if isinstance(node, ast.expr):
                faulty = f"({faulty})"
            before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
            after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
            yield f"{node.lineno}: {ast.unparse(node)[:70]} -> {faulty[:70]}", before + faulty.encode() + after


class KillersFirst:
    """A test that caught one fault is likely to catch the next, so it runs first."""

    def __init__(self, log):
        self.log = log

    def pytest_collection_modifyitems(self, items):
        killers = {name: at for at, name in enumerate(self.log.read_text().splitlines(), 1)}
        items.sort(key=lambda item: -killers.get(item.nodeid, 0))

    def pytest_runtest_logreport(self, report):
        if report.failed:
            with self.log.open("a") as log:
                log.write(f"{report.nodeid}\n")


def tests_pass(copy, tests):
    """In a fork, which spares importing pytest anew."""
    child = os.fork()
    if not child:
        signal.alarm(SECONDS_FOR_A_RUN)
        os.chdir(copy)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        options = ["-x", "--tb=no", "-p", "no:cacheprovider", f"--basetemp={copy / 'scratch'}"]
        os._exit(pytest.main([*options, *(f"tests/{name}" for name in tests)], [KillersFirst(copy / "killers")]))
    return os.waitpid(child, 0)[1] == 0


def plant(path, source):
    path.write_bytes(source)
    for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
        compiled.unlink()


def try_part(copy, part):
    modules, tests = PARTS[part]
    if not tests_pass(copy, tests):
        sys.exit(f"{part}: the tests fail with no fault planted")
    planted = 0
    survived = 0
    for module in modules:
        path = copy / "scripts/selfevolve" / module
        original = path.read_text("utf-8")
        for description, source in mutants(original):
            plant(path, source)
            planted += 1
            if tests_pass(copy, tests):
                survived += 1
                print(f"  survives {module}:{description}", flush=True)
        plant(path, original.encode())
    print(f"{part}: {planted - survived} of {planted} caught", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(REPO, Path(folder) / "repo", ignore=shutil.ignore_patterns(".*", "__pycache__")))
        (copy / "killers").touch()
        for part in sys.argv[1:] or PARTS:
            try_part(copy, part)


if __name__ == "__main__":
    main()
