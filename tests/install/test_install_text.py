"""Edits to JSON and TOML settings mean what they should, and are undone to the byte."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.install import toml_text
from selfevolve.install.json_text import JsonText

VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
LISTS = st.fixed_dictionaries({}, optional={"allow": st.lists(st.text(max_size=3), max_size=2), "other": VALUES})
SETTINGS = st.fixed_dictionaries({}, optional={"before": VALUES, "permissions": LISTS, "after": VALUES})
ROOTS = ("sandbox", "roots")
TOML = [
    "",
    "\n",
    'model = "m"',
    '\ufeffmodel = "m"\r\n\r\n# the end\r\n',
    "[sandbox]",
    "[sandbox] # mine\nnetwork = true\n\n[other]\nroots = 1\n",
    "[sandbox]\nroots = []\n",
    "[ \"sandbox\" ]\r\n  roots = [ # why\r\n  'C:\\mine', # ]\r\n]\r\n",
    'sandbox.roots = ["/mine"]',
    'text = """\n[sandbox]\nroots = ["no"]\n"""\n[[many]]\na = { b = [1, "]"] }\n',
    '[servers.theirs]\ncommand = "x"\n',
]


@given(SETTINGS, st.sampled_from([None, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_json_put_then_drop_gives_the_same_bytes(settings, indent, newline, bom):
    original = "\ufeff" * bom + (json.dumps(settings, indent=indent) + "\n").replace("\n", newline)
    document, allow = JsonText(original, {}), ["permissions", "allow"]
    count = len(document.get(allow, list))
    document.put([*allow, count], 'ours "é"')
    document.put([*allow, count + 1], "ours too")
    settings.setdefault("permissions", {}).setdefault("allow", []).extend(['ours "é"', "ours too"])
    assert json.loads(document.text.lstrip("\ufeff")) == settings
    document.drop([*allow, count])
    document.drop([*allow, count])
    assert (document.text, document.empties) == (original, {})


@pytest.mark.parametrize("original", ["", " \n", "\ufeff", "{ }", "{\n}\n", '{"a":{\n},"n":1.50e0}'])
def test_json_that_is_blank_or_oddly_spaced_comes_back(original):
    document = JsonText(original, {})
    document.put(["a", "b"], {"c": 1})
    document.put(["a", "b"], {"c": 2})
    assert document.get(["a"], dict) == {"b": {"c": 2}}
    document.drop(["a", "b"])
    assert document.text == original


@pytest.mark.parametrize(
    "original",
    ['// mine\n{"url": "http://x/*" // why\n}', '{"a": { /* none, "b": } */ }}', '{"a": {"z": 1 /* z */}}\r\n'],
)
def test_json_comments_stay(original):
    document = JsonText(original)
    document.put(["a", "b"], "// not a comment")
    assert document.get(["a", "b"], str) == "// not a comment"
    assert all(word in document.text for word in original.split() if word in ("mine", "why", "none,", "z"))
    document.drop(["a", "b"])
    assert document.text == original


@pytest.mark.parametrize("text", ["{", "[]", '{"a": 1}', '{"a": {}, "a": {}}', '{"a": {},}', "// hi", "{ /* open"])
def test_json_that_cannot_be_followed_is_an_error(text):
    with pytest.raises(ValueError):
        JsonText(text, {}).put(["a", "b"], "c")


@pytest.mark.parametrize("original", TOML)
def test_toml_element_and_table_are_added_once_and_undone(original):
    tomllib = pytest.importorskip("tomllib")

    def add(text, root):
        text = toml_text.put_element(text, ROOTS, root)
        return toml_text.put_table(text, ("servers", "ours"), {"command": toml_text.quoted(root), "args": "[]"})

    text = add(add(original, "/old"), 'C:\\a "b" é')
    wanted = tomllib.loads(original.lstrip("\ufeff"))
    wanted.setdefault("sandbox", {}).setdefault("roots", []).insert(0, 'C:\\a "b" é')
    wanted.setdefault("servers", {})["ours"] = {"command": 'C:\\a "b" é', "args": []}
    assert tomllib.loads(text.lstrip("\ufeff")) == wanted
    assert add(text, 'C:\\a "b" é') == text
    assert toml_text.drop_element(toml_text.drop_table(text, ("servers", "ours")), ROOTS) == original


def test_toml_additions_by_the_user_to_our_table_stay():
    text = toml_text.put_element("", ROOTS, "/ours") + "network = true\n"
    assert toml_text.drop_element(text, ROOTS) == "[sandbox]  # self-evolve\nnetwork = true\n"


@pytest.mark.parametrize(
    "text", ['a = "open\n', "a = [1,\n", "just words\n", "a =\n", "sandbox = { roots = [] }", "sandbox.network = true"]
)
def test_toml_that_cannot_be_followed_is_an_error_with_or_without_tomllib(text, monkeypatch):
    monkeypatch.setattr(toml_text.sys, "version_info", (3, 8))
    with pytest.raises(ValueError):
        toml_text.put_element(text, ROOTS, "/ours")
