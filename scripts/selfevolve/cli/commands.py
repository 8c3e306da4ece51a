"""Every command. Each is the module of the same name, with `add_arguments(parser)` and `run(args, workspace)`."""

GROUPS = {
    "Get started": {
        "habits": "show what your agent keeps getting wrong, from its transcripts; changes nothing",
        "demo": "watch it work on a sample, in a scratch folder",
        "install": "set up the skill, hooks and schedule",
        "harvest": "learn from past transcripts",
        "import": "go through the rules in your instruction and lesson files",
        "status": "what the store holds, and the next useful command",
    },
    "Record and find lessons": {
        "record": "record a learning, error, feature request or lesson",
        "recall": "search all memory",
        "list": "list entries",
        "show": "print one entry",
        "update": "change an entry, or settle its conflicting advice",
        "remember": "add a line to MEMORY.md, or replace some",
        "feedback": "say that a lesson or skill helped or did harm",
    },
    "Make rules, and hold the agent to them": {
        "check": "try, add, list or remove a check that holds a lesson at the moment of the action",
        "verify": "weigh the evidence for a key (vfm_verify.py)",
        "promote": "make a verified lesson a standing rule",
        "rules": "whether each rule works",
    },
    "Daily and Friday upkeep": {
        "daily": "run the six daily steps, and the weekly ones when due",
        "weekly": "run the weekly reflection now",
        "reflect": "add your own reflection to the week's narrative",
        "janitor": "expire, measure, tag or compact MEMORY.md (memory-janitor.py)",
        "audit": "prove that eviction does what the policy says (bias_audit.py)",
        "evict": "archive entries that have decayed (eviction_score.py)",
        "report": "write an HTML report",
    },
    "Learn skills from repeated tasks": {
        "episode": "record one task from JSON",
        "skills": "write, review and install skill drafts",
        "stats": "counts of lessons, episodes, skills and their use",
    },
    "Undo, delete and switch off": {
        "history": "list changes",
        "undo": "reverse a change",
        "forget": "delete an entry or a leaked text for good",
        "off": "stop capture and delivery in this project",
        "on": "start capture and delivery in this project again",
        "uninstall": "remove what install set up; lessons stay",
    },
    "Set up and share": {
        "env": "show the host and the store; --init sets one up (env_detect.py)",
        "doctor": "check the installation",
        "share": "move lessons from the home store to the project's, for the team",
        "bundle": "write each of the five scripts as one self-contained file",
    },
    "For other programs": {
        "mcp": "serve the Model Context Protocol on standard input and output",
        "job": "what the schedule runs",
        "merge-driver": "merge ledgers and rules for git",
        "signals": "classify a user's message",
    },
}
COMMANDS = {name: purpose for group in GROUPS.values() for name, purpose in group.items()}
