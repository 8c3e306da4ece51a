"""Where PowerShell's syntax differs from a POSIX shell's, and the POSIX names of its commonest cmdlets."""

from __future__ import annotations

from .line import Command, Scanner

_SAME_AS = {
    "rm": "remove-item del erase rd ri rmdir",
    "cp": "copy-item copy cpi",
    "mv": "move-item move mi",
    "cd": "set-location sl chdir",
    "pushd": "push-location",
    "popd": "pop-location",
    "ls": "get-childitem gci dir",
    "cat": "get-content gc type",
    "echo": "write-output write-host",
    "grep": "select-string sls",
    "head": "select-object select",
    "tee": "tee-object",
    "kill": "stop-process spps",
    "eval": "invoke-expression iex",
    "test": "test-path",
    "which": "get-command",
    "pwd": "get-location",
    "sleep": "start-sleep",
    "cut": "where-object foreach-object format-table format-list measure-object out-string out-null ? %",
}
POSIX_NAME = {name: posix for posix, names in _SAME_AS.items() for name in names.split()}


class PowerShellScanner(Scanner):
    escape = "`"
    operators = ("&&", "||", "|", ";", "\n", "(", ")", "{", "}", "&")
    arrows = (">>", ">&", ">", "<")
    word_ends = " \t\r\n;&|<>(){}"

    def commands(self, nested: bool = False) -> list[Command]:
        commands = super().commands(nested)
        for command in commands:
            _drop_assignment(command)
        # With nothing before it, `&` calls the command that follows.
        return [command for command in commands if command.words or command.outputs or command.then != "&"]

    def skip_blanks(self) -> None:
        super().skip_blanks()
        while self.line.startswith("<#", self.at):
            self.skip_to("#>", self.at)
            super().skip_blanks()

    def word(self, command: Command) -> str:
        start = self.at
        if self.line.startswith(("@'", '@"'), start):
            self.skip_to("\n" + self.line[start + 1] + "@", start)
            return self.line[start + 1 : self.at - 1]
        if self.line.startswith("@{", start):
            self.skip_pair("{", "}")
            return self.line[start : self.at]
        if self.line.startswith(("if(", "foreach(", "while(", "elseif("), start):
            self.at = self.line.index("(", start)
            return self.line[start : self.at]
        return super().word(command)


def _drop_assignment(command: Command) -> None:
    """`$env:CI = '1'` becomes `export CI='1'`, `$a = 'b'` becomes `a='b'`, and `$out = git log` becomes `git log`."""
    words = command.words
    if not words or not words[0].startswith("$"):
        return
    if "=" in words[0]:
        name, _, value = words[0].partition("=")
        rest = [word for word in (value, *words[1:]) if word]
    elif words[1:2] == ["="]:
        name = words[0]
        rest = words[2:]
    else:
        return
    if name.lower().startswith("$env:"):
        command.words = ["export", f"{name[5:]}={''.join(rest[:1])}"]
    elif len(rest) == 1 and rest[0][0] in "'\"0123456789$":
        command.words = [f"{name[1:]}={rest[0]}"]
    else:
        command.words = rest
