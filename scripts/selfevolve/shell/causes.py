"""The kinds of failure: how each reads, its WHERE and WHY, and the set-up that can cure it. Data only."""

from __future__ import annotations


class Cause:
    def __init__(self, name: str, where: str, why: str, cures: str, markers: str) -> None:
        self.name = name
        self.where = where
        self.why = why
        self.cures = cures.split()
        self.markers = markers.split("|") if markers else []  # in lower case


# Work is a red test, a compiler's or linter's complaint, or a crash in the project's own code. Editing cures it.
TESTS = Cause("tests", "other", "logic_error", "", "")
WORK = Cause("work", "other", "logic_error", "", "")
OTHER = Cause("other", "other", "other", "", "")

# The first that matches wins, so the telling come before the vague.
KNOWN = (
    Cause(
        "toolchain", "other", "config_drift", "install config",
        "eunsupportedprotocol|externally-managed-environment|is configured to use|eresolve|err_pnpm_|requires python"
        "|requires a different python|unsupported engine|can only install|playwright install",
    ),
    Cause(
        "command", "other", "config_drift", "install",
        "command not found|: not found\n|is not recognized as|executable file not found",
    ),
    Cause(
        "module", "other", "config_drift", "install build",
        "no module named|cannot find module|cannot find package|could not find gem|cannot load such file"
        "|no required module provides|missing go.sum entry|cannot open shared object|.h: no such file"
        "|attempted relative import",
    ),
    Cause(
        "setting", "other", "config_drift", "config files",
        "environment variable|unbound variable|is not set|must be set|auto-detect email|empty ident name",
    ),
    Cause(
        "auth", "auth", "token_expired", "config",
        "unauthorized|error: 401|\n401 |http 401|e401|authentication failed|token expired|token has expired"
        "|expired token|bad credentials|denied (publickey|not logged in|could not read username",
    ),
    Cause(
        "permission", "file_write", "perm_denied", "chmod",
        "permission denied|eacces|operation not permitted|read-only file system|access is denied",
    ),
    Cause("forbidden", "api_call", "perm_denied", "config", "forbidden|error: 403|http 403|e403"),
    Cause(
        "service", "api_call", "config_drift", "service",
        "connection refused|econnrefused|failed to connect|cannot connect|could not connect|couldn't connect"
        "|could not resolve host|no such table|unapplied migration",
    ),
    Cause(
        "busy", "other", "timing_race", "",
        "address already in use|eaddrinuse|index.lock|database is locked|could not get lock|too many requests"
        "|error: 429",
    ),
    Cause("network", "api_call", "timeout", "", "curl: (28)|etimedout|connection timed out|read timed out"),
    Cause("timeout", "other", "timeout", "", "timed out|deadline exceeded|timeouterror"),
    Cause(
        "checkout", "other", "timing_race", "sync",
        "[rejected]|non-fast-forward|would be overwritten|divergent branches|you have unstaged changes"
        "|did not match any file",
    ),
    Cause(
        "usage", "other", "knowledge_gap", "install",
        "unrecognized argument|unrecognized option|unknown option|invalid option|illegal option|no such option"
        "|unknown flag|unknown switch|unknown command|unexpected argument|invalid choice|is not a git command"
        "|is not a docker command|missing script|no rule to make target|no matching distribution|: is unknown"
        "|can't read s/|invalid command code|extra characters at the end|undefined reference to",
    ),
    Cause(
        "argument", "other", "param_missing", "config",
        "no upstream branch|no tracking information|arguments are required|missing required|missing argument"
        "|missing operand|requires an argument",
    ),
    Cause(
        "format", "api_call", "format_mismatch", "",
        "error: 400|error: 405|error: 406|error: 415|error: 422|unsupported media type|bad request|invalid json",
    ),
    Cause(
        "file", "other", "knowledge_gap", "files build install",
        "no such file|not a git repository|no makefile found|file or directory not found|does not exist"
        "|could not find `cargo.toml`|go.mod file not found|no configuration file provided",
    ),
)  # fmt: skip
CAUSES = {cause.name: cause for cause in (*KNOWN, TESTS, WORK, OTHER)}
