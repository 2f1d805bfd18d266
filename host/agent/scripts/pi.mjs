// An extension for one launch of pi. It reports to the session's host, and
// takes messages from it on a socket, so that none has to be typed.

import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { launch, report, textOf } from "./report.mjs";

export default function (pi) {
  let server;
  const tell = (event, { sessionManager }, fields) =>
    report(event, { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile(), ...fields });

  // A message is the host's key and then its content as JSON, so one that was cut short does not parse.
  function take(connection) {
    const chunks = [];
    connection.on("error", () => {});
    connection.on("data", (chunk) => chunks.push(chunk));
    connection.on("end", () => {
      try {
        const message = Buffer.concat(chunks).toString();
        const key = process.env.MUSTER_PI_KEY;
        if (!message.startsWith(key)) throw new Error("only this session's host can send to it");
        pi.sendUserMessage(JSON.parse(message.slice(key.length)), { deliverAs: "followUp" });
        connection.end();
      } catch (error) {
        connection.end(String(error));
      }
    });
  }

  pi.on("session_start", async (_, context) => {
    server?.close();
    rmSync(launch.socket, { force: true });
    server = createServer({ allowHalfOpen: true }, take).unref();
    await new Promise((done) => server.on("error", done).listen(launch.socket, done));
    await tell("SessionStart", context);
  });
  pi.on("session_shutdown", () => void server?.close());

  // pi waits for these, so the host has a reply before the status that ends its turn.
  pi.on("message_end", async ({ message }, context) => {
    if (message.role === "user") {
      await tell("UserPromptSubmit", context, { prompt: textOf(message.content) });
    } else if (message.role === "assistant" && ["stop", "length"].includes(message.stopReason)) {
      await tell("Stop", context, { last_assistant_message: textOf(message.content) });
    }
  });
  const tellChoice = (context, model) =>
    model && tell("PostModelSwitch", context, { requested_model: `${model.provider}/${model.id}`, thinking_level: pi.getThinkingLevel() });
  pi.on("model_select", ({ model }, context) => void tellChoice(context, model));
  pi.on("thinking_level_select", (_, context) => void tellChoice(context, context.model));
  pi.on("tool_execution_start", ({ toolName, args }, context) => {
    void tell("PreToolUse", context, { tool_name: toolName, tool_input: args });
  });

  // A call that an extension has asked about, and that then ends without having run, was refused.
  const calls = new Map(); // whether a dialog has closed, by the id of each call that has not run yet
  pi.on("tool_execution_start", ({ toolCallId }) => void calls.set(toolCallId, false));
  pi.on("ui_prompt_end", () => calls.forEach((_, id) => calls.set(id, true)));
  pi.on("tool_result", ({ toolCallId }) => void calls.delete(toolCallId));
  pi.on("tool_execution_end", async ({ toolCallId, isError }, context) => {
    const refused = isError && calls.get(toolCallId);
    calls.delete(toolCallId);
    if (refused) await tell("Refusal", context);
  });
}
