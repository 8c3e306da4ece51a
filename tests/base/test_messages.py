"""The catalogue has every sentence that the code says, with the same slots."""

import ast
from string import Formatter

from selfevolve.base.messages import catalogue
from support import SCRIPTS


def sentences_said():
    for path in (SCRIPTS / "selfevolve").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(node, ast.Call) or not node.args:
                continue
            name = getattr(node.func, "attr", "") or getattr(node.func, "id", "")
            if name == "say" and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def slots(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_every_sentence_has_a_translation():
    assert sorted(set(sentences_said()) - set(catalogue("zh"))) == []


def test_a_translation_uses_no_slot_that_its_sentence_lacks():
    assert [english for english, chinese in catalogue("zh").items() if not slots(chinese) <= slots(english)] == []


def test_a_store_speaks_the_language_of_its_notes_unless_told_otherwise(home):
    assert home.workspace().language == "en"
    home.write("MEMORY.md", "# 记忆\n\n- 部署前先运行 `pnpm test`，不要直接推送到 main。\n")
    assert home.workspace().language == "zh"
    home.write(".learnings/config.json", '{"language": "en"}')
    assert home.workspace().language == "en"


def test_one_chinese_line_does_not_make_an_english_store_chinese(home):
    english = "- The user prefers short answers, and wants to see the tests pass before every commit.\n"
    home.write("MEMORY.md", f"{english}- 迁移前先备份。\n")
    assert home.workspace().language == "en"
