// A plugin for one launch of opencode. It reports to the session's host.

import { launch, report, reportModel, textOf } from "./report.mjs";

// The plugin is configured through the environment, which the agent's tools
// inherit. An opencode that one of them starts must not speak for the session.
process.env.MUSTER_OPENCODE_PID ??= String(process.pid);
const nested = process.env.MUSTER_OPENCODE_PID !== String(process.pid);

// "invalid" is opencode's answer to a call of a tool that is not on offer.
const readingTools = ["read", "glob", "grep", "list", "invalid"];

// opencode may set the plugin up more than once, so its state is the module's.
const prompts = new Map(); // what to report, by message id, until opencode has stored it
const dialogs = new Map(); // what to report, by request id
let turn; // { id, prompted, error } of the session that is working
let started = false;
let handled = Promise.resolve();

export const Muster = async ({ client }) => {
  if (nested) return {};
  const tell = (event, fields) => report(event, { session_id: turn?.id, ...fields });

  async function begin(id, prompt) {
    const { data } = await client.session.get({ path: { id } });
    if (data?.parentID) return; // a subagent
    turn = { id, prompted: prompt !== undefined };
    if (prompt?.model) void reportModel(prompt.model);
    await (prompt === undefined ? tell("PostToolUse") : tell("UserPromptSubmit", prompt));
  }

  // The stored last message tells how a turn ended; the order of events does not.
  async function end() {
    const { data } = await client.session.messages({ path: { id: turn.id }, query: { limit: 1 } });
    const { info, parts } = data?.at(-1) ?? {};
    const error = info?.error ?? turn.error;
    if (error && error.name !== "MessageAbortedError") {
      await tell("StopFailure", { error: [error.name, error.data?.statusCode, error.data?.message].filter(Boolean).join(" ") });
    } else if (!error && (info?.finish ? info.finish !== "tool-calls" : !turn.prompted)) {
      await tell("Stop", { last_assistant_message: textOf(parts) });
    } else {
      await tell("Interrupt");
    }
    turn = undefined;
    dialogs.clear();
  }

  function showDialog() {
    const [dialog] = dialogs.values();
    return dialog ? tell("PermissionRequest", dialog) : turn && tell("PostToolUse");
  }

  async function handle({ type, properties: event }) {
    const ours = turn !== undefined && event.sessionID === turn.id;
    switch (type) {
      case "message.part.updated": {
        const { messageID, sessionID, type } = event.part;
        const prompt = prompts.get(messageID);
        if (prompts.delete(messageID)) return begin(sessionID, prompt);
        if (type === "step-start" && turn?.id === sessionID) turn.error = undefined;
        return;
      }
      case "session.status":
        if (event.status.type === "busy" && !turn) return begin(event.sessionID);
        if (event.status.type === "idle" && ours) return end();
        return;
      case "session.error":
        if (ours) turn.error = event.error;
        return;
      case "permission.asked":
        dialogs.set(event.id, { tool_name: event.permission, tool_input: { pattern: event.patterns?.join(" ") } });
        return showDialog();
      case "question.asked":
        dialogs.set(event.id, { tool_input: { questions: event.questions } });
        return showDialog();
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        if (turn && (type === "question.rejected" || event.reply === "reject") && dialogs.has(event.requestID)) await tell("Refusal");
        return dialogs.delete(event.requestID) && showDialog();
    }
  }

  const inOrder = (step) => void (handled = handled.then(step).catch(() => {}));
  if (!started) void report("SessionStart");
  started = true;

  return {
    // The last rule that matches wins, so these go after the person's own.
    config: async (config) => {
      if (!launch.allowed) return;
      const own = config.permission?.bash;
      const allowed = Object.fromEntries(launch.allowed.map((command) => [command, "allow"]));
      config.permission = { ...config.permission, bash: { ...(typeof own === "string" ? { "*": own } : own), ...allowed } };
    },
    event: async ({ event }) => inOrder(() => handle(event)),
    "chat.message": async (_, { message, parts }) => {
      if (launch.effort && message.model) message.model.variant ??= launch.effort;
      prompts.set(message.id, { prompt: textOf(parts), agent: message.agent, model: message.model });
    },
    "tool.execute.before": async ({ tool }, { args }) => {
      if (launch.reading && !readingTools.includes(tool)) throw new Error(`This session may only read, so ${tool} is refused.`);
      inOrder(() => tell("PreToolUse", { tool_name: tool, tool_input: args }));
    },
  };
};
