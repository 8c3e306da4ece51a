"""The syntax of a POSIX shell line: its simple commands, with their words as they were typed."""

from __future__ import annotations

MAX_COMMANDS = 500
MAX_DEPTH = 10
MAX_WORD_CHARS = 100_000  # in all; here-documents and single-quoted text, which are passed over at once, do not count


class Unreadable(Exception):
    """A shell would reject the line, or it is past the limits above."""


class Command:
    """One simple command, and the operator that follows it."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.then = ""
        self.outputs: list[str] = []  # where `>` sends its output
        self.inline = False  # it reads a here-document
        self.document = ""
        self.source = ""
        self.substitutions: list[list[Command]] = []  # what $(...) runs inside its words


class Scanner:
    """Reads a line from left to right. It is written by hand because quotes and substitutions nest."""

    escape = "\\"
    operators: tuple[str, ...] = ("&&", "||", "|&", ";;", "|", ";", "\n", "(", ")", "&")
    arrows: tuple[str, ...] = ("&>>", "&>", ">>", ">&", ">|", ">", "<<<", "<<-", "<<", "<&", "<")
    word_ends = " \t\r\n;&|<>()"

    def __init__(self, line: str) -> None:
        self.line = line
        self.at = 0
        self._count = 0
        self._depth = 0
        self._characters = 0
        self._documents: list[tuple[Command, str]] = []  # here-documents that begin on the next line, and their ends

    def commands(self, nested: bool = False) -> list[Command]:
        """Up to the end of the line, or of the substitution that has just been opened."""
        commands = []
        brackets = 0
        while self.at < len(self.line):
            command = self._command()
            commands.append(command)
            if command.then == "(":
                brackets += 1
            elif command.then == ")" and nested and not brackets:
                command.then = ""
                return commands
            elif command.then == ")" and brackets:
                brackets -= 1
        if nested:
            raise Unreadable
        return commands

    def _command(self) -> Command:
        self._count += 1
        if self._count > MAX_COMMANDS:
            raise Unreadable
        command = Command()
        self.skip_blanks()
        start = self.at
        end = self.at
        while self.at < len(self.line) and not command.then:
            self._read_part(command)
            if not command.then:
                end = self.at
                self.skip_blanks()
        command.source = self.line[start:end]
        if command.then == "\n":
            self._read_documents()
        return command

    def _read_part(self, command: Command) -> None:
        """Read one word, redirection or operator."""
        if self.line.startswith(("<(", ">(", "((", "[[ "), self.at):
            command.words.append(self._bracketed(command))
        elif arrow := self._arrow():
            self._redirect(command, arrow)
        elif operator := self._take(self.operators):
            command.then = operator
        else:
            command.words.append(self.word(command))

    def skip_blanks(self) -> None:
        while self.at < len(self.line):
            if self.line[self.at] in " \t\r":
                self.at += 1
            elif self.line[self.at] == "#":
                self.at = self._line_end()
            elif not self._take((self.escape + "\n", self.escape + "\r\n")):
                return

    def word(self, command: Command) -> str:
        start = self.at
        while self.at < len(self.line):
            char = self.line[self.at]
            if char == "(" and self.at > start and not self.line.startswith("()", self.at):
                self.skip_pair("(", ")")  # an array, a glob's qualifier, or a folder such as app/(auth)
            elif char in self.word_ends:
                break
            elif char == "'":
                self.skip_to("'", self.at + 1)
            elif char == '"':
                self._double_quoted(command)
            else:
                self._character(command)
        return self.line[start : self.at]

    def skip_to(self, end: str, start: int) -> None:
        found = self.line.find(end, start)
        if found < 0:
            raise Unreadable
        self.at = found + len(end)

    def skip_pair(self, opening: str, closing: str) -> None:
        depth = 0
        for at in range(self.at, len(self.line)):
            if self.line[at] == opening:
                depth += 1
            elif self.line[at] == closing:
                depth -= 1
                if not depth:
                    self.at = at + 1
                    return
        raise Unreadable

    def _double_quoted(self, command: Command) -> None:
        self.at += 1
        while self.at < len(self.line):
            if self.line[self.at] == '"':
                self.at += 1
                return
            self._character(command)
        raise Unreadable

    def _character(self, command: Command) -> None:
        """Pass one character, or the whole of the escape or substitution that it opens."""
        self._characters += 1
        if self._characters > MAX_WORD_CHARS:
            raise Unreadable
        char = self.line[self.at]
        if char == self.escape:
            self.at += 2
        elif char == "`":
            start = self.at + 1
            self.skip_to("`", start)
            command.substitutions.append(Scanner(self.line[start : self.at - 1]).commands())
        elif char != "$":
            self.at += 1
        elif self.line.startswith("$((", self.at):
            self.skip_pair("(", ")")
        elif self.line.startswith("${", self.at):
            self.skip_pair("{", "}")
        elif self.line.startswith("$(", self.at):
            self._substitution(command)
        else:
            self.at += 1

    def _substitution(self, command: Command) -> None:
        self.at += 2
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unreadable
        command.substitutions.append(self.commands(nested=True))
        self._depth -= 1

    def _bracketed(self, command: Command) -> str:
        """Inside `(( ))` and `[[ ]]`, `>` and `&&` are not the shell's operators."""
        start = self.at
        if self.line.startswith("((", start):
            self.skip_pair("(", ")")
        elif self.line.startswith("[[", start):
            self.skip_to("]]", start)
        else:
            self._substitution(command)
        return self.line[start : self.at]

    def _arrow(self) -> str:
        """A redirection's operator, less the number of its stream."""
        if self.line[self.at] in "0123456789*" and self.line.startswith((">", "<"), self.at + 1):
            self.at += 1
        return self._take(self.arrows)

    def _redirect(self, command: Command, arrow: str) -> None:
        self.skip_blanks()
        if self.line.startswith(("<(", ">("), self.at):
            self._substitution(command)
            return
        target = self.word(command)
        if arrow in ("<<", "<<-"):
            command.inline = True
            self._documents.append((command, target.strip("'\"\\")))
        elif ">" in arrow and not arrow.endswith("&") and target:
            command.outputs.append(target)

    def _read_documents(self) -> None:
        for command, last in self._documents:
            start = self.at
            end = self.at
            while self.at < len(self.line):
                line_end = self._line_end()
                is_last = self.line[self.at : line_end].strip() == last
                self.at = line_end + 1
                if is_last:
                    break
                end = self.at
            command.document = self.line[start:end]
        self._documents = []

    def _line_end(self) -> int:
        found = self.line.find("\n", self.at)
        if found < 0:
            return len(self.line)
        return found

    def _take(self, choices: tuple[str, ...]) -> str:
        if not self.line.startswith(choices, self.at):
            return ""
        taken = next(choice for choice in choices if self.line.startswith(choice, self.at))
        self.at += len(taken)
        return taken
