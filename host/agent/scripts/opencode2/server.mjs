// The half of a plugin for opencode 2 that runs in its private server. It gives
// the launch its access, model and effort. tui.mjs loads only if this half has.

import { launch } from "../report.mjs";

// A conversation's own rules outrank those of the person's agents, and hold even
// if opencode's shared service picks it up. Ours are this one and all after it.
const marker = { action: "muster", resource: "*", effect: "deny" };

// The person's word on what may be read still holds, but a reader is never asked.
const isOwnRuleOnReading = ({ action, resource, effect }) =>
  action !== "*" &&
  effect !== "ask" &&
  launch.reading.some((ours) => ours.action === action) &&
  !launch.reading.some((ours) => ours.action === action && ours.resource === resource && ours.effect === effect);

async function setAccess(context, session) {
  const rules = session.permissions ?? [];
  const start = rules.findIndex(({ action }) => action === marker.action);
  if (start < 0 && !launch.reading) return;
  const permissions = start < 0 ? [...rules] : rules.slice(0, start);
  if (launch.reading) {
    const { data: agents } = await context.agent.list();
    const own = agents.find(({ id }) => id === session.agent)?.permissions ?? [];
    permissions.push(marker, ...launch.reading, ...[...own, ...permissions].filter(isOwnRuleOnReading));
  }
  await context.session.update({ sessionID: session.id, permissions });
}

const matches = (command, pattern) =>
  new RegExp(`^${pattern.split("*").map((part) => part.replace(/[^\w\s]/g, "\\$&")).join(".*")}$`, "s").test(command);

export default {
  id: "muster",
  async setup(context) {
    const prompted = new Set([launch.conversation]);
    await context.session.hook("prompt", async ({ sessionID }) => {
      const session = await context.session.get({ sessionID });
      if (session.parentID) return; // a subagent
      await setAccess(context, session);
      if (launch.effort && session.model && !prompted.has(sessionID)) {
        await context.session.switchModel({ sessionID, model: { ...session.model, variant: launch.effort } });
      }
      prompted.add(sessionID);
    });

    // This spares a writer a dialog. What a rule denies never gets here.
    await context.permission.hook("evaluate", (request) => {
      const isCheck = (command) => launch.allowed?.some((pattern) => matches(command, pattern));
      if (launch.writing && (request.action === "edit" || (request.action === "shell" && request.resources.every(isCheck)))) {
        request.effect = "allow";
      }
    });

    // A model in an agent's settings would come before the one for this launch.
    await context.agent.transform((agents) => {
      for (const { id, mode, hidden } of agents.list()) {
        if (launch.model && mode !== "subagent" && !hidden) agents.update(id, (agent) => delete agent.model);
      }
    });

    // An opencode that a tool starts must not hand this launch's settings to the shared service.
    await context.shell.hook("create.before", ({ env }) => {
      env.OPENCODE_CONFIG_CONTENT = process.env.MUSTER_OPENCODE_OWN_CONFIG || undefined;
    });
  },
};
