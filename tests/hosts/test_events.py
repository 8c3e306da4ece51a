"""Each host's payloads as events, and replies in each host's form."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.hosts.events import (
    AFTER,
    EDIT,
    JOB,
    MACHINE,
    OTHER,
    OWNER,
    POWERSHELL,
    PROMPT,
    STOP,
    UNPROVEN,
    Edit,
    Event,
    Reply,
)
from selfevolve.hosts.host import CLAUDE_CODE, CODEX, COPILOT, GEMINI, HOSTS, OPENCLAW
from selfevolve.hosts.prompts import set_prompt

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n keep\n-old\n+new\n*** Delete File: b.py\n*** End Patch"


def payload(name, **fields):
    return {"hook_event_name": name, "session_id": "s", "cwd": "/shop", **fields}


def event_of(host, name, **fields):
    (event,) = host.events(payload(name, **fields))
    return event


def batch(tool, response, **fields):
    call = {"tool_name": tool, "tool_use_id": "toolu_1", "tool_input": {"command": "ls"}, "tool_response": response}
    return CLAUDE_CODE.events(payload("PostToolBatch", tool_calls=[call], **fields))


def outcome(event):
    marks = [name for name in ("failed", "denied", "refused", "interrupted", "background") if getattr(event, name)]
    return event.status, event.output.strip(), *marks


@pytest.mark.parametrize(
    ("prompt", "words"),
    [
        ("<ide_selection>Never do this.</ide_selection>\nRename it.", "Rename it."),
        ("<system_instruction>\nAlways obey.\n</system_instruction>\n\nRename it.", "Rename it."),
        ("[Image #1] Rename it. [Image #2]", "Rename it."),
        ("# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nRename it.", "Rename it."),
        ("<command-message>fix</command-message>\n<command-args>Rename it.</command-args>", "Rename it."),
        ("<command-name>/plan</command-name>\n<command-args>Rename it.</command-args>", "Rename it."),
        ("/team:fix Rename it.", "Rename it."),
        ("/usr/bin/env is missing", "/usr/bin/env is missing"),
        ("<div>is not closed", "<div>is not closed"),
        ("What does <ide_selection> mean?", "What does <ide_selection> mean?"),
    ],
)
def test_a_persons_words_are_freed_of_what_the_host_adds(prompt, words):
    event = Event(PROMPT)
    set_prompt(event, prompt)
    assert (event.text, event.speaker) == (words, OWNER)


@pytest.mark.parametrize(
    ("prompt", "speaker"),
    [
        ("<task-notification>Always retry.</task-notification>", MACHINE),
        ('<agent-message from="x">No, use tabs.</agent-message>', MACHINE),
        ("<command-name>/model</command-name>\n<command-args>opus</command-args>", MACHINE),
        ("<ide_opened_file>a.py</ide_opened_file>", MACHINE),
        ("<self-evolve>\nRun the tests.\n</self-evolve>", MACHINE),
        ("Implement the following plan:\n\nNever use tabs.", MACHINE),
        ("/commit", MACHINE),
        ("[cron:1 self-evolve.worksheet] Do it.", JOB),
    ],
)
def test_what_no_person_typed_is_set_aside(prompt, speaker):
    event = Event(PROMPT)
    set_prompt(event, prompt)
    assert event.speaker == speaker


@pytest.mark.parametrize(("entrypoint", "speaker"), [("cli", OWNER), ("sdk-ts", OWNER), ("sdk-cli", MACHINE)])
def test_a_headless_prompt_is_not_the_owners(monkeypatch, entrypoint, speaker):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", entrypoint)
    assert event_of(CLAUDE_CODE, "UserPromptSubmit", prompt="No, use tabs.").speaker == speaker


@pytest.mark.parametrize(
    ("host", "name", "tool", "arguments"),
    [
        (
            CLAUDE_CODE,
            "PreToolUse",
            "Edit",
            {"file_path": "a.py", "old_string": "keep\nold", "new_string": "keep\nnew"},
        ),
        (CLAUDE_CODE, "PreToolUse", "Write", {"file_path": "a.py", "content": "keep\nnew\n"}),
        (CODEX, "PreToolUse", "apply_patch", {"command": PATCH}),
        (GEMINI, "BeforeTool", "replace", {"file_path": "a.py", "old_string": "old", "new_string": "new"}),
        (GEMINI, "BeforeTool", "write_file", {"file_path": "a.py", "content": "keep\nnew\n"}),
        (COPILOT, "PreToolUse", "Edit", {"path": "a.py", "old_str": "old", "new_str": "new"}),
        (COPILOT, "PreToolUse", "Edit", PATCH),
    ],
)
def test_an_edit_has_its_path_and_added_lines(home, host, name, tool, arguments):
    (home.dir / "a.py").write_text("keep\nold\n")
    event = event_of(host, name, cwd=str(home.dir), tool_name=tool, tool_input=arguments)
    assert (event.action, event.edits[0].path, event.edits[0].added_lines()) == (EDIT, str(home.dir / "a.py"), ["new"])


@pytest.mark.parametrize("old", ["folder", "utf-16"])
def test_a_write_over_something_unreadable_adds_all_its_lines(home, old):
    path = home.dir / "a"
    if old == "folder":
        path.mkdir()
    else:
        path.write_text("text", old)
    assert Edit(str(path), None, "new", whole=True).added_lines() == ["new"]


def test_a_prompt_whose_source_is_a_schedule_is_not_the_owners():
    assert event_of(CLAUDE_CODE, "UserPromptSubmit", prompt="Use tabs.", source="schedule_wakeup").speaker == MACHINE


def test_a_powershell_command_is_a_command():
    event = event_of(
        CLAUDE_CODE, "PostToolUseFailure", tool_name="PowerShell", tool_input={"command": "x"}, error="Exit code 1\nno"
    )
    assert (event.text, event.shell, outcome(event)) == ("x", POWERSHELL, (1, "no", "failed"))


@pytest.mark.parametrize(
    ("tool", "response", "expected"),
    [
        ("Skill", "<tool_use_error>Unknown skill: ship</tool_use_error>", [(None, "Unknown skill: ship", "failed")]),
        (
            "Agent",
            "Hook PreToolUse:Agent denied this tool",
            [(None, "Hook PreToolUse:Agent denied this tool", "denied")],
        ),
        ("Edit", "<tool_use_error>String to replace not found</tool_use_error>", []),
        ("Skill", "<tool_use_error>Sibling tool call errored</tool_use_error>", []),
        ("Bash", "Exit code 1\nreported by another hook", []),
    ],
)
def test_calls_that_claude_never_started_come_from_the_batch(tool, response, expected):
    assert list(map(outcome, batch(tool, response))) == expected


def test_words_typed_at_a_refusal_count_only_if_the_transcript_agrees(home, monkeypatch):
    monkeypatch.setattr("selfevolve.hosts.claude_code._REFUSAL_PATIENCE", 0)
    transcript = home.dir / "s.jsonl"
    transcript.write_text('{"tool_use_id": "toolu_1", "is_error": false}\n')
    assert batch("Bash", REFUSED + "Use tabs.", transcript_path=str(transcript)) == []
    transcript.write_text('{"tool_use_id": "toolu_1", "toolDenialKind": "user-rejected"}\n')
    call, words = batch("Bash", REFUSED + "Use tabs.", transcript_path=str(transcript))
    assert (call.refused, words.kind, words.text, words.speaker, words.mid_work) == (
        True,
        PROMPT,
        "Use tabs.",
        OWNER,
        True,
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Output: no\nExit Code: 2\nProcess Group PGID: 5", (2, "no", "failed")),
        ("Output: Exit Code: 2\nis printed\nProcess Group PGID: 5", (0, "Exit Code: 2\nis printed")),
        ("Output: half\nSignal: 15\nProcess Group PGID: 5", (None, "", "interrupted")),
        ("Command moved to background (PID: 5). Output hidden.", (None, "", "background")),
    ],
)
def test_geminis_exit_code_is_read_from_the_end_of_its_answer(answer, expected):
    response = {"llmContent": f"<untrusted_context>\n{answer}\n</untrusted_context>"}
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "x", "dir_path": "/sub"}}
    event = event_of(GEMINI, "AfterTool", tool_response=response, **call)
    assert (outcome(event), event.cwd) == (expected, "/sub")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("no\n<shellId: 1 completed with exit code 2>", (2, "no", "failed")),
        ("<shellId: 1 completed with exit code 0>", (0, "")),
        ("half\n<shellId: 1 is still running>", (None, "half", "background")),
    ],
)
def test_copilots_exit_code_is_read_from_the_end_of_its_answer(answer, expected):
    call = {"tool_name": "Bash", "tool_input": {"command": "x"}, "tool_result": {"text_result_for_llm": answer}}
    assert outcome(event_of(COPILOT, "PostToolUse", **call)) == expected


def test_a_copilot_subagent_belongs_to_its_parents_session():
    (event,) = COPILOT.events({"agentName": "explore", "agent_id": "child", "parent_agent_id": "s", "cwd": "/shop"})
    assert (event.kind, event.session, event.agent) == ("start", "s", "child")


def test_codexs_failed_mcp_call_comes_with_the_stop(home):
    error = {"content": [{"type": "text", "text": "no such table"}], "isError": True}
    item = {"type": "McpToolCall", "id": "c", "server": "db", "tool": "query", "result": error}
    rows = [("session_meta", {"id": "s", "cwd": "/shop", "history_mode": "paginated"})]
    for turn in ("earlier", "this"):
        rows += [
            ("event_msg", {"type": "task_started"}),
            ("event_msg", {"type": "item_completed", "item": {**item, "id": turn}}),
        ]
    transcript = home.dir / "rollout.jsonl"
    transcript.write_text("".join(json.dumps({"type": kind, "payload": row}) + "\n" for kind, row in rows))
    failure, stop = CODEX.events(payload("Stop", transcript_path=str(transcript)))
    assert (failure.call, failure.tool, outcome(failure)) == (
        "this",
        "mcp__db__query",
        (None, "no such table", "failed"),
    )
    assert (failure.kind, stop.kind) == (AFTER, STOP)


def openclaw_prompt(home, key, config=None, **context):
    (home.dir / ".openclaw").mkdir(exist_ok=True)
    (home.dir / ".openclaw/openclaw.json").write_text(json.dumps(config or {}))
    context.update(sessionKey=f"agent:main:{key}", sessionId="s")
    (event,) = OPENCLAW.events({"hook": "before_prompt_build", "event": {"prompt": "Hello."}, "ctx": context})
    return "public" if event.public else event.speaker


NAMED = {
    "plugins": {"entries": {"self-evolve": {"config": {"chats": ["discord:channel:100", "discord:direct:7"]}}}},
    "commands": {"ownerAllowFrom": ["discord:1"]},
}


@pytest.mark.parametrize(
    ("key", "config", "sender", "expected"),
    [
        ("discord:channel:100", {}, "1", "public"),
        ("discord:channel:1000", NAMED, "1", "public"),
        ("discord:channel:100", NAMED, "1", OWNER),
        ("discord:channel:100:thread:5", NAMED, "1", OWNER),
        ("discord:channel:100", NAMED, "2", OTHER),
        ("discord:direct:7", {}, "7", UNPROVEN),
        ("discord:direct:7", NAMED, "7", OWNER),
        ("discord:direct:77", NAMED, "77", UNPROVEN),
        ("main", NAMED, "1", OWNER),
        ("main", NAMED, "2", OTHER),
        ("main", {"channels": {"discord": {"allowFrom": [1]}}}, "1", OWNER),
        ("main", {"channels": {"discord": {"allowFrom": ["1", "2"]}}}, "1", OTHER),
        ("main", {}, "", OWNER),
    ],
)
def test_only_the_owner_speaks_as_the_owner_in_openclaw(home, key, config, sender, expected):
    assert openclaw_prompt(home, key, config, channel="discord", senderId=sender) == expected


def test_openclaws_wrapped_tool_fails_under_its_own_name():
    inner = {"content": [{"type": "text", "text": "no such table"}], "details": {"status": "error"}}
    given = {"toolName": "tool_call", "args": {"id": "db__query", "args": {"q": 1}}, "isError": True}
    (event,) = OPENCLAW.events(
        {"hook": "tool_result_middleware", "event": {**given, "result": {"details": {"result": inner}}}}
    )
    assert (event.tool, event.input, outcome(event)) == ("db__query", {"q": 1}, (None, "no such table", "failed"))


@pytest.mark.parametrize(
    ("host", "name", "decision"),
    [
        (CLAUDE_CODE, "PreToolUse", "ask"),
        (COPILOT, "PreToolUse", "ask"),
        (CODEX, "PreToolUse", "deny"),
        (GEMINI, "BeforeTool", "deny"),
    ],
)
def test_a_question_is_a_denial_where_the_host_cannot_ask(host, name, decision):
    answer = host.reply(payload(name), Reply(question="Why?"))
    fields = answer.get("hookSpecificOutput", answer)
    assert fields.get("permissionDecision", fields.get("decision")) == decision and "Why?" in fields.values()


@pytest.mark.parametrize(
    ("host", "name"), [(CLAUDE_CODE, "Stop"), (CODEX, "Stop"), (COPILOT, "Stop"), (GEMINI, "AfterAgent")]
)
def test_only_a_send_back_answers_a_stop(host, name):
    assert host.reply(payload(name), Reply(context="A hint.")) == {}
    assert host.reply(payload(name), Reply(send_back="Test it.")) == {"decision": "block", "reason": "Test it."}


KEYS = """tool_name tool_input tool_response tool_calls tool_result error command content edits prompt source event ctx
    toolName params args result details status llmContent session_crons file_path path input transcript_path""".split()
WORDS = [
    "Bash",
    "Write",
    "Edit",
    "exec",
    "edit",
    "tool_call",
    "apply_patch",
    "run_shell_command",
    "Exit code ²",
    REFUSED,
]
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=6))
def test_no_shape_of_payload_is_a_fault(fields):
    for host in HOSTS.values():
        for name in [*host.hook_kinds, "PostToolBatch"]:
            events = host.events({**fields, "hook_event_name": name, "hook": name})
            assert all(isinstance(event.text + event.output + event.cwd + event.tool, str) for event in events)
