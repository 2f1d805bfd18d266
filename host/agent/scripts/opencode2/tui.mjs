// The half of a plugin for opencode 2 that runs beside its screen. It opens the
// launch's conversation, and reports to the session's host.

import { createEffect, createRoot, on } from "solid-js";
import { launch, report, reportModel } from "../report.mjs";

// open shows the conversation, or a copy of it, with the launch's choices.
async function open({ client, data, ui }) {
  let session = await client.session.get({ sessionID: launch.conversation }).catch(async (error) => {
    if (error?._tag !== "SessionNotFoundError") throw error;
    await report("SessionMissing");
    process.exit(1);
  });
  if (launch.fork) session = await client.session.fork({ sessionID: session.id });
  const sessionID = session.id;
  const { data: agents } = await client.agent.list({ location: session.location });
  const agent = agents.find(({ id }) => id.toLowerCase() === launch.agent?.toLowerCase())?.id;
  if (agent && agent !== session.agent) await client.session.switchAgent({ sessionID, agent });
  const [providerID, ...name] = launch.model?.split("/") ?? [];
  const model = providerID ? { providerID, id: name.join("/") } : session.model;
  if (model && (launch.model || launch.effort)) await client.session.switchModel({ sessionID, model: { ...model, variant: launch.effort } });
  await data.session.sync(sessionID);
  ui.router.navigate({ type: "session", sessionID });
  return sessionID;
}

// watchModel reports each change of the model on screen, and returns the way to stop.
function watchModel({ ui }) {
  const reportChange = (now, before) => now && before && JSON.stringify(now) !== JSON.stringify(before) && reportModel(now);
  return createRoot((stop) => {
    createEffect(on(() => ui.model.current(), reportChange));
    return stop;
  });
}

export default {
  id: "muster",
  async setup(context) {
    const dialogs = new Map(); // what to report, by request id
    const tools = new Map(); // names, by call id
    const shells = new Map(); // the commands that are running, by id
    let current; // the conversation that was last prompted
    let turn; // { message, reply } while that one works
    const tell = (event, fields) => report(event, { session_id: current, ...fields });
    const tellBackground = () => tell("Background", { commands: [...shells.values()] });
    const isSubagent = (id) => context.data.session.get(id)?.parentID !== undefined;

    function end(event, fields) {
      turn = undefined;
      dialogs.clear();
      tools.clear();
      void tellBackground();
      return tell(event, fields);
    }

    function showDialog() {
      const [dialog] = dialogs.values();
      return dialog ? tell("PermissionRequest", dialog) : turn && tell("PostToolUse");
    }

    function handle({ type, data: event }) {
      const ours = turn !== undefined && event.sessionID === current;
      switch (type) {
        case "session.inbox.enqueued": // which comes once the prompt is stored
          if (event.item.type !== "user" || isSubagent(event.sessionID)) return;
          [current, turn] = [event.sessionID, {}];
          return tell("UserPromptSubmit", { prompt: event.item.payload.text, agent: context.data.session.get(current)?.agent });
        case "session.execution.started":
          if (turn || isSubagent(event.sessionID)) return;
          [current, turn] = [event.sessionID, {}];
          return tell("PostToolUse");
        case "session.text.ended":
          if (!ours) return;
          turn.reply = turn.message === event.assistantMessageID ? `${turn.reply}\n${event.text}` : event.text;
          turn.message = event.assistantMessageID;
          return;
        case "session.tool.input.started":
          return tools.set(event.id, event.name);
        case "session.tool.called":
          return turn && tell("PreToolUse", { tool_name: tools.get(event.id), tool_input: event.input });
        case "session.execution.succeeded":
          return ours && end("Stop", { last_assistant_message: turn.reply });
        case "session.execution.failed":
          return ours && end("StopFailure", { error: [event.error.status, event.error.message].filter(Boolean).join(" ") });
        case "session.execution.interrupted":
          return ours && end("Interrupt");
        case "shell.created":
          return shells.set(event.info.id, event.info.command);
        case "shell.exited":
        case "shell.deleted":
          return shells.delete(event.id) && !turn && tellBackground();
        case "permission.asked":
          dialogs.set(event.id, { tool_name: event.action, tool_input: { pattern: event.resources.join(" ") } });
          return showDialog();
        case "form.created":
          dialogs.set(event.form.id, { tool_input: { questions: [{ question: event.form.fields[0]?.description ?? event.form.title }] } });
          return showDialog();
        case "permission.replied":
        case "form.replied":
        case "form.cancelled":
          if (dialogs.has(event.requestID ?? event.id) && (event.reply === "reject" || type === "form.cancelled")) void tell("Refusal");
          return dialogs.delete(event.requestID ?? event.id) && showDialog();
      }
    }

    const stopListening = context.data.listen(({ details }) => void handle(details));
    // opencode sets a plugin up again on /reload.
    const [state, update] = context.storage.memory("launch", { initial: { opened: false } });
    if (!state.opened) {
      if (launch.conversation) current = await open(context);
      update((draft) => void (draft.opened = true));
      void tell("SessionStart");
    }
    const stopWatching = watchModel(context);
    return () => [stopListening, stopWatching].forEach((stop) => stop());
  },
};
