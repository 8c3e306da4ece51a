// Passes OpenClaw's events to the command in command.json, and its replies back. Every decision is made there.
// This file only remembers what one event knows and a later one lacks.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

// OpenClaw blocks a tool whose hook throws or takes 15 seconds, so `ask` always resolves, and well before that.
const TIMEOUT_MS = 5000;
const MAX_REMEMBERED = 1000;
// These are not worth a process unless they fail. What `tool_call` wraps is announced under its own name.
const QUIET_TOOLS = ["read", "process", "tool_search", "tool_describe", "memory_search", "memory_get"];

// OpenClaw loads this file more than once in one process, and sends some events to each copy.
const { workspaces, owners, running, unheard } = (globalThis[Symbol.for("self-evolve")] ??= {
  workspaces: new Map(), // by agent: only prompt events name the workspace
  owners: new Map(), // by channel and sender: only tool events say who the owner is
  running: new Map(), // by process: the arguments of a command that has gone to the background
  unheard: new Map(), // by session: text that OpenClaw may not have shown to the model
});

function remember(map, key, value) {
  map.set(key, value);
  if (map.size > MAX_REMEMBERED) map.delete(map.keys().next().value);
}

function take(map, key) {
  const value = map.get(key);
  map.delete(key);
  return value;
}

function keepForNextPrompt(ctx, text) {
  remember(unheard, ctx?.sessionId, [...(unheard.get(ctx?.sessionId) ?? []), text].slice(-3));
}

function ask(hook, event, ctx) {
  return new Promise((resolve) => {
    const [program, ...args] = JSON.parse(readFileSync(new URL("./command.json", import.meta.url), "utf8"));
    const { messages, ...fields } = event;
    if (ctx?.workspaceDir) remember(workspaces, ctx.agentId, ctx.workspaceDir);
    const payload = JSON.stringify({ hook, event: fields, ctx: { ...ctx, workspaceDir: workspaces.get(ctx?.agentId) } });
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(program, args, options, (error, stdout) => resolve(error ? "" : stdout));
    child.stdin.on("error", () => {});
    child.stdin.end(payload);
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

async function beforePrompt(event, ctx) {
  const senderIsOwner = owners.has(`${ctx?.channel ?? ctx?.messageProvider}:${ctx?.senderId}`);
  const reply = await ask("before_prompt_build", event, { ...ctx, senderIsOwner });
  const late = (take(unheard, ctx?.sessionId) ?? []).filter((text) => !event.prompt?.includes(text));
  if (!late.length) return reply;
  return { ...reply, prependContext: [...late, reply?.prependContext ?? ""].join("\n") };
}

function beforeTool(event, ctx) {
  const { channel, senderId, senderIsOwner } = ctx?.requester ?? {};
  if (senderIsOwner && senderId) remember(owners, `${channel}:${senderId}`, true);
  if (event.toolName === "tool_call" || QUIET_TOOLS.includes(event.toolName)) return undefined;
  return ask("before_tool_call", event, ctx);
}

// A command that takes over ten seconds ends as a result of the tool `process`, which does not name it.
function asCommand(event) {
  const { sessionId, status, exitCode } = event.result?.details ?? {};
  if (event.toolName === "exec" && status === "running") remember(running, sessionId, event.args);
  if (event.toolName !== "process" || typeof exitCode !== "number" || !running.has(sessionId)) return event;
  return { ...event, toolName: "exec", args: take(running, sessionId) };
}

async function afterTool(given, ctx) {
  const event = asCommand(given);
  if (QUIET_TOOLS.includes(event.toolName) && (!event.isError || event.toolName === "read")) return undefined;
  const reply = await ask("tool_result_middleware", event, ctx);
  if (!reply?.text) return undefined;
  // The results of Codex's own tools can be watched, but not changed.
  if (ctx?.runtime === "codex" && typeof event.result.details === "string") return keepForNextPrompt(ctx, reply.text);
  const content = [...(event.result.content ?? []), { type: "text", text: reply.text }];
  return { result: { ...event.result, content } };
}

async function beforeStop(event, ctx) {
  const reply = await ask("before_agent_finalize", event, ctx);
  // OpenClaw's own runtime does not go back after a turn that changed something.
  if (reply?.reason) keepForNextPrompt(ctx, reply.reason);
  return reply;
}

export default {
  id: "self-evolve",
  name: "self-evolve",
  register(api) {
    api.on("before_prompt_build", beforePrompt);
    api.on("after_compaction", (event, ctx) => ask("after_compaction", event, ctx));
    api.on("before_tool_call", beforeTool);
    api.on("before_agent_finalize", beforeStop);
    api.registerAgentToolResultMiddleware(afterTool, { runtimes: ["openclaw", "codex"] });
  },
};
