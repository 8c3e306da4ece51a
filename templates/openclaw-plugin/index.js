// Passes OpenClaw's events to the command in command.json, and its replies back. Every decision is made there.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

// OpenClaw blocks a tool whose hook throws or takes 15 seconds, so `ask` always resolves, and well before that.
const TIMEOUT_MS = 5000;

// Tool events do not name the agent's workspace; prompt events do.
const workspaces = new Map();

function ask(hook, event, ctx) {
  return new Promise((resolve) => {
    const [program, ...args] = JSON.parse(readFileSync(new URL("./command.json", import.meta.url), "utf8"));
    const { messages, ...fields } = event;
    if (ctx?.workspaceDir) workspaces.set(ctx.agentId, ctx.workspaceDir);
    const payload = JSON.stringify({ hook, event: fields, ctx: { ...ctx, workspaceDir: workspaces.get(ctx?.agentId) } });
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(program, args, options, (error, stdout) => resolve(error ? "" : stdout));
    child.stdin.on("error", () => {});
    child.stdin.end(payload);
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

export default {
  id: "self-evolve",
  name: "self-evolve",
  register(api) {
    api.on("before_prompt_build", (event, ctx) => ask("before_prompt_build", event, ctx));
    api.on("after_compaction", (event, ctx) => ask("after_compaction", event, ctx));
    api.on("before_tool_call", (event, ctx) =>
      event.toolName === "exec" ? ask("before_tool_call", event, ctx) : undefined,
    );
    api.registerAgentToolResultMiddleware(
      async (event, ctx) => {
        if (!["exec", "edit", "write", "apply_patch"].includes(event.toolName)) return undefined;
        const reply = await ask("tool_result_middleware", event, ctx);
        if (!reply?.text) return undefined;
        const content = [...(event.result.content ?? []), { type: "text", text: reply.text }];
        return { result: { ...event.result, content } };
      },
      { runtimes: ["openclaw"] },
    );
  },
};
