// Passes events to the session's host, in the shape of a command hook's input.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

export const launch = JSON.parse(readFileSync(new URL("launch.json", import.meta.url), "utf8"));

let reported = Promise.resolve();

// report resolves once the host has this event and all before it. It never
// fails: the agent must go on working without its host.
export function report(event, fields = {}) {
  const payload = JSON.stringify({ hook_event_name: event, ...fields });
  reported = reported.then(() => runHook(payload)).catch(() => {});
  return reported;
}

function runHook(payload) {
  return new Promise((done) => {
    const [program, ...args] = launch.hook;
    const hook = spawn(program, args, { stdio: ["pipe", "ignore", "ignore"] });
    hook.on("error", done).on("close", done);
    hook.stdin.on("error", () => {}).end(payload);
  });
}

// reportModel tells of the model that is chosen in opencode.
export function reportModel({ providerID, modelID, variant }) {
  return report("PostModelSwitch", { requested_model: `${providerID}/${modelID}`, thinking_level: variant === "default" ? undefined : variant });
}

// textOf joins the text parts of a message.
export function textOf(parts) {
  if (typeof parts === "string") return parts;
  return (parts ?? [])
    .filter((part) => part.type === "text" && !part.synthetic)
    .map((part) => part.text)
    .join("\n");
}
