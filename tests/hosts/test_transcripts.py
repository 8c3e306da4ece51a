"""Each host's transcripts as past sessions."""

import json
import os
import shutil
import subprocess

import pytest

from selfevolve.hosts.history import past_sessions

REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    stamped = ({"timestamp": f"2027-03-01T12:{number:02}:00Z", **row} for number, row in enumerate(rows))
    path.write_text("".join(json.dumps(row, sort_keys=True) + "\n" for row in stamped))
    return path


def story(session):
    """Each event as its kind and text, and the speaker or exit status."""
    details = {"prompt": "speaker", "after": "status", "stop": "continuation"}
    return [(event.kind, event.text or event.tool, getattr(event, details[event.kind])) for event in session.events]


def claude(kind, content, **fields):
    return {"type": kind, "sessionId": "s", "cwd": "/shop", "message": {"content": content}, **fields}


def claude_call(call, command, answer, is_error=False):
    use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": call, "content": answer, "is_error": is_error}
    return [claude("assistant", [use]), claude("user", [result], toolUseResult={})]


def codex(*items, **meta):
    rows = [
        {
            "type": "session_meta",
            "payload": {"id": "t", "cwd": "/shop", "source": "cli", "instructions": "x" * 9000, **meta},
        }
    ]
    for item in items:
        is_traffic = item["type"].startswith(("function_call", "custom_tool_call"))
        rows.append({"type": "response_item" if is_traffic else "event_msg", "payload": item})
    return rows


def function(call, name, answer, **arguments):
    return [
        {"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(arguments)},
        {"type": "function_call_output", "call_id": call, "output": answer},
    ]


def test_claudes_transcript_gives_every_word_of_the_owners_and_each_turns_end(home):
    rows = [
        claude("user", "Build it."),
        claude("assistant", "I will look first."),
        *claude_call("a", "rm -r out", REFUSED + "Keep that folder.", is_error=True),
        claude("attachment", "", attachment={"type": "queued_command", "prompt": "And use tabs."}),
        *claude_call("b", "make", "Exit code 2\nno", is_error=True),
        claude("assistant", "It is built."),
        claude("user", "Run it hourly.", isMeta=True, turnOrigin="scheduled"),
        claude("user", "Review this.", entrypoint="sdk-py"),
        claude("assistant", "Half a"),
        claude("user", "[Request interrupted by user]"),
        claude("assistant", "Done."),
    ]
    write(home.dir / ".claude/projects/shop/s.jsonl", rows)
    (session,) = past_sessions([])
    assert story(session) == [
        ("prompt", "Build it.", "owner"),
        ("after", "rm -r out", None),
        ("prompt", "Keep that folder.", "owner"),
        ("prompt", "And use tabs.", "owner"),
        ("after", "make", 2),
        ("stop", "It is built.", False),
        ("prompt", "Review this.", "machine"),
        ("prompt", "[Request interrupted by user]", "machine"),
        ("stop", "Done.", False),
    ]


def test_a_fork_has_only_its_own_events_and_a_subagent_is_part_of_its_session(home):
    shared = [{**row, "uuid": f"u{n}"} for n, row in enumerate([claude("user", "Go."), *claude_call("a", "make", "")])]
    folder = home.dir / "sessions"
    os.utime(write(folder / "s.jsonl", shared), (1, 1))
    write(folder / "fork.jsonl", [{**row, "sessionId": "fork"} for row in [*shared, claude("user", "More.")]])
    write(folder / "s/subagents/agent-1.jsonl", [{**row, "isSidechain": True} for row in claude_call("b", "ls", "")])
    write(folder / "elsewhere.jsonl", [claude("user", "Hello.", sessionId="other", cwd="/other")])
    sessions = past_sessions([str(folder)], lambda folder: folder == "/shop")
    texts = {session.id: sorted(event.text for event in session.events) for session in sessions}
    assert texts == {"s": ["Go.", "ls", "make"], "fork": ["More."]}


def test_codexs_old_format_gives_each_command_once_in_every_way_that_it_was_written(home):
    call, output = function("a", "exec_command", "Process exited with code 1\nOutput:\nno", cmd="one")
    ended = {"type": "exec_command_end", "call_id": "a", "command": ["zsh", "-lc", "one"], "exit_code": 1}
    script = 'const r = await tools.exec_command({cmd: "five \\"x\\"", workdir: "/shop"});\ntext(r.output);'
    printed = [{"type": "input_text", "text": text} for text in ("Script completed\nOutput:\n", "zsh: no five")]
    rows = codex(
        {"type": "user_message", "message": "Go."},
        *(call, ended, output),
        *function("b", "exec_command", "Process running with session ID 7\nOutput:\nfirst\n", cmd="two", workdir="sub"),
        *function("c", "write_stdin", "Process exited with code 2\nOutput:\nlast", session_id=7),
        *function("d", "shell_command", "Exit code: 3\nWall time: 0 seconds\nOutput:\nno", command="three"),
        *function("e", "shell", '{"output": "no", "metadata": {"exit_code": 4}}', command=["four", "a b"]),
        {"type": "custom_tool_call", "call_id": "f", "name": "exec", "input": script},
        {"type": "custom_tool_call_output", "call_id": "f", "output": printed},
        {"type": "patch_apply_end", "call_id": "g", "changes": {"/shop/a": {"unified_diff": "@@\n-old\n+new"}}},
        {"type": "task_complete", "last_agent_message": "Done."},
    )
    (session,) = past_sessions([str(write(home.dir / "rollout.jsonl", rows))])
    assert [line[1:] for line in story(session)] == [
        ("Go.", "owner"),
        ("one", 1),
        ("two", 2),
        ("three", 3),
        ('four "a b"', 4),
        ('five "x"', None),
        ("apply_patch", None),
        ("Done.", False),
    ]
    polled, scripted, patch = (session.events[number] for number in (2, 5, 6))
    assert (polled.output, polled.cwd) == ("first\nlast", os.path.join("/shop", "sub"))
    assert (scripted.output, patch.edits[0].added_lines()) == ("zsh: no five", ["new"])


def test_a_codex_fork_repeats_nothing_and_a_headless_prompt_is_a_machines(home):
    items = [{"type": "user_message", "message": "Go."}, *function("a", "shell_command", "Exit code: 0", command="ls")]
    os.utime(write(home.dir / ".codex/sessions/a.jsonl", codex(*items)), (1, 1))
    fork = codex(*items, {"type": "user_message", "message": "Go."}, id="fork", forked_from_id="t", source="exec")
    write(home.dir / ".codex/sessions/b.jsonl", fork)
    assert list(map(story, past_sessions([]))) == [
        [("prompt", "Go.", "owner"), ("after", "ls", 0)],
        [("prompt", "Go.", "machine")],
    ]


def test_a_compressed_transcript_is_read_or_reported(home):
    if not shutil.which("zstd"):
        pytest.skip("zstd is not installed")
    home.in_process = True
    path = write(home.dir / ".codex/sessions/a.jsonl", codex({"type": "user_message", "message": "Go."}))
    subprocess.run(["zstd", "-q", "--rm", path], check=True)
    usual = home.env["PATH"]
    home.env["PATH"] = str(home.bin)
    assert "zstd" in home.json("harvest")["problems"][0]
    home.env["PATH"] = usual
    assert home.json("harvest")["prompts"] == 1


def test_gemini_rewrites_a_message_but_each_call_counts_once(home):
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": "scheduled"}
    result = [{"functionResponse": {"response": {"output": "Output: no\nExit Code: 2"}}}]
    ended = {"id": "m", "type": "gemini", "content": "", "toolCalls": [{**call, "status": "success", "result": result}]}
    rows = [
        {"sessionId": "s", "projectHash": "0", "kind": "main"},
        {"id": "p", "type": "user", "content": [{"text": "Go."}]},
        {"id": "m", "type": "gemini", "content": "Let me see."},
        {**ended, "toolCalls": [call]},
        *(ended, ended),
        {"id": "n", "type": "gemini", "content": "Done."},
    ]
    project = write(home.dir / ".gemini/tmp/shop/chats/session.jsonl", rows).parent.parent
    (project / ".project_root").write_text("/shop")
    (session,) = past_sessions([])
    assert (session.host.name, session.folder) == ("gemini", "/shop")
    assert story(session) == [("prompt", "Go.", "owner"), ("after", "make", 2), ("stop", "Done.", False)]


def test_copilots_transcript_is_known_by_its_first_row(home):
    answer = {"content": "no\n<shellId: 0 completed with exit code 2>"}
    rows = [
        ("session.start", {"sessionId": "s", "context": {"cwd": "/shop", "branch": "main"}}),
        ("user.message", {"content": "Go."}),
        ("tool.execution_start", {"toolCallId": "c", "toolName": "bash", "arguments": {"command": "make"}}),
        ("tool.execution_complete", {"toolCallId": "c", "result": answer}),
        ("assistant.message", {"content": "Done.", "toolRequests": []}),
    ]
    path = home.dir / "events.jsonl"
    path.write_text("".join(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in rows))
    (session,) = past_sessions([str(path)])
    assert (session.host.name, session.events[1].branch) == ("copilot", "main")
    assert story(session) == [("prompt", "Go.", "owner"), ("after", "make", 2), ("stop", "Done.", False)]
