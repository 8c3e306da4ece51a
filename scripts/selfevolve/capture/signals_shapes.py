"""Sentence shapes, matched on tokens. Regular expressions of this size would cost a hook tens of ms to compile.

A rule is one line: a shape, then ` + shape` for each that the same sentence must also hold, then ` - shape` for each
that it must not. A line `- shape` excepts a sentence from all the rules above it. The indented line below each
is its example, which the tests run. A shape is a row of slots:

    a|b_c|NAME   one of: a word, a phrase, a member of a class
    [a|b]        the same, or nothing
    !a|b         none of these comes next
    ~3           up to three tokens of the same clause
    ...          any tokens of the same sentence

The token "." stands before and after every sentence and "," between clauses; the class EDGE is either.
A class member such as `*ed` is any longer word with that ending.
"""

from __future__ import annotations

LONGEST_PHRASE = 5


class Message:
    """Tokens, indexed by the phrases and classes they hold."""

    def __init__(self, tokens: list[str], classes: dict[str, str], joiner: str) -> None:
        self._tokens = tokens
        self._spans: dict[str, list[tuple[int, int]]] = {}
        self._sentence: list[int] = []
        sentence = 0
        for start, token in enumerate(tokens):
            if token == ".":
                sentence += 1
            self._sentence.append(sentence)
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1):
                self._spans.setdefault(joiner.join(tokens[start:end]), []).append((start, end))
            if len(token) > 4:
                for ending in (token[-2:], token[-3:]):
                    self._spans.setdefault("*" + ending, []).append((start, start + 1))
        for name, members in {"EDGE": ". ,", **classes}.items():
            self._spans[name] = self._find(members.split())

    def fits(self, rules: str) -> bool:
        """Whether some sentence satisfies one of the rules."""
        found: set[int] = set()
        for rule in rules.strip().splitlines():
            if rule.startswith(" "):
                continue
            if not rule.startswith("- "):
                found |= self._satisfying(rule)
            elif found:
                found -= self._satisfying(rule[2:])
        return bool(found)

    def _satisfying(self, rule: str) -> set[int]:
        wanted, *exceptions = rule.split(" - ")
        first, *others = wanted.split(" + ")
        found = self._holding(first)
        for shape in others:
            if found:
                found &= self._holding(shape)
        for shape in exceptions:
            if found:
                found -= self._holding(shape)
        return found

    def _holding(self, shape: str) -> set[int]:
        """The sentences in which the shape ends."""
        first, *slots = shape.split(" ")
        ends = {end for _, end in self._find(first.split("|"))}
        for slot in slots:
            if not ends:
                break
            ends = self._advance(ends, slot)
        return {self._sentence_ending_at(end - 1) for end in ends}

    def _sentence_ending_at(self, position: int) -> int:
        """A full stop is counted with the sentence after it, but a shape that ends in it lies in the one before."""
        if self._tokens[position] == ".":
            return self._sentence[position] - 1
        return self._sentence[position]

    def _advance(self, ends: set[int], slot: str) -> set[int]:
        if slot == "...":
            return self._skip(ends, len(self._tokens), (".",))
        if slot[0] == "~":
            return self._skip(ends, int(slot[1:]), (".", ","))
        spans = self._find(slot.strip("![]").split("|"))
        if slot[0] == "!":
            return ends.difference(start for start, _ in spans)
        reached = {end for start, end in spans if start in ends}
        if slot[0] == "[":
            return reached | ends
        return reached

    def _skip(self, ends: set[int], most: int, stops: tuple[str, ...]) -> set[int]:
        reached = set(ends)
        for start in ends:
            for at in range(start, min(start + most, len(self._tokens))):
                if self._tokens[at] in stops or at + 1 in ends:
                    break
                reached.add(at + 1)
        return reached

    def _find(self, names: list[str]) -> list[tuple[int, int]]:
        spans = self._spans
        return [span for name in spans.keys() & names for span in spans[name]]
