# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.shell.diagnosis import diagnose, fingerprint
from selfevolve.shell.output import visible

ALIKE = [
    ("error: cannot open /tmp/tmp8f3k/a.db: Permission denied", r"error: cannot open C:\Temp\b.db: Permission denied"),
    ("curl: (7) Failed to connect to localhost port 8123 after 0 ms", "curl: (7) Failed to connect to localhost port 9 after 13 ms"),
    ("2027-01-02T10:00:01Z error: job 6f1c2a9e-11aa timed out after 30s", "2027-03-04T23:59:59Z error: job abcdef12 timed out after 5s"),
    ("\x1b[31mfatal: bad object\x1b[0m\r\n", "warning: old git\nfatal: bad object"),
]  # fmt: skip
UNLIKE = [
    ("ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'toml'"),
    ("curl: (22) The requested URL returned error: 404", "curl: (22) The requested URL returned error: 500"),
    ("npm error code E404", "npm error code E500"),
    ("python2: command not found", "python3: command not found"),
    ("tar: a: Cannot open: No such file or directory", "tar: a: Cannot open: Permission denied"),
    ("error: unrecognized arguments: --cov", "error: unrecognized arguments: --fast"),
]
WORK = [
    "build\tpending\t0\thttps://ci.example/1",
    "error: expect(received).toBe(expected)\n(fail) totals",
    "FAILED tests/test_a.py::test_denied - assert 'Permission denied' in ''",
    "E   assert 'connection refused' == ''\n1 failed in 0.1s",
    "--- FAIL: TestCart (0.00s)\n    cart_test.go:9: no such file or directory",
    "Tests:       2 failed, 9 passed, 11 total",
    "src/a.ts(3,1): error TS2307: Cannot find module './b'",
    "x.c:1:19: error: 'y' undeclared\nmake: *** [Makefile:6: c] Error 1",
    "error[E0425]: cannot find value `x`\n --> src/main.rs:2:5",
    "a.py:1:8: F401 `os` imported but unused\nFound 1 error.",
    "Traceback (most recent call last):\n  File \"a.py\", line 1\n    fail('command not found')\nNameError: name 'fail'",
    "CONFLICT (content): Merge conflict in a.py\nAutomatic merge failed",
]


def mark(output):
    return fingerprint(diagnose(visible(output)).line)


@pytest.mark.parametrize("one, other", ALIKE)
def test_what_varies_is_masked(one, other):
    assert mark(one) == mark(other)


@pytest.mark.parametrize("one, other", UNLIKE)
def test_what_differs_in_kind_is_kept(one, other):
    assert mark(one) != mark(other)


@pytest.mark.parametrize("output", WORK)
def test_red_tests_and_complaints_about_code_are_work(output):
    assert diagnose(output).is_work


@pytest.mark.parametrize(
    "output, where, why",
    [
        ("curl: (22) The requested URL returned error: 401", "auth", "token_expired"),
        ("git@example.com: Permission denied (publickey).", "auth", "token_expired"),
        ("touch: cannot touch 'a': Read-only file system", "shell", "perm_denied"),
        ("curl: (22) The requested URL returned error: 415", "api_call", "format_mismatch"),
        ("curl: (28) Operation timed out after 5001 milliseconds", "api_call", "timeout"),
        ("a.py: error: the following arguments are required: --env", "shell", "param_missing"),
        ("fatal: Unable to create '.git/index.lock': File exists.", "file_write", "timing_race"),
        ("dial: could not connect to the server", "api_call", "config_drift"),
        ("the moon is full", "other", "other"),
    ],
)
def test_where_and_why_are_inferred(output, where, why):
    cause = diagnose(output)
    assert (cause.where, cause.why) == (where, why)


def test_an_error_is_found_at_either_end_of_a_long_output():
    noise, line = "compiling one more file\n" * 50_000, "fatal: bad object\n"
    assert mark(line + noise) == mark(noise + line) == mark(line)


@given(st.text())
def test_any_output_has_a_fingerprint_or_says_nothing(output):
    found = diagnose(visible(output))
    assert found is None or (len(fingerprint(found.line)) == 8)
