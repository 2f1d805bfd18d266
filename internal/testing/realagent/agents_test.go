package realagent

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"muster/board"
	"muster/host/agent"
)

// realAgent is one row of the suite.
type realAgent struct {
	name string
	// logIn writes the person's own configuration: the scripted model, no
	// retries, trust in the project, a dialog before "touch", and a hook of
	// their own that makes [ownHookFile].
	logIn func(*world)
	// settings is the file of that configuration which holds the hook.
	settings string
	source   board.StateSource

	model string // a name that differs from the configured one
	// noEffort is set where the scripted model cannot see an effort.
	noEffort bool
	// menu and clear are the commands that pick a model and start a new
	// conversation, and menuShows is a text of that menu.
	menu, menuShows, clear string
	// dialogShows is a text of its permission dialog.
	dialogShows string
	// refuse is the keys that choose no in it.
	refuse []string
	// escapes is how often the person presses Escape to interrupt.
	escapes int
	// distrust makes the agent ask whether it may work in the project, and
	// trust is the keys that say yes. An agent that never asks has neither.
	distrust func(*world)
	trust    []string
}

// ownHookFile is in the person's home.
const ownHookFile = "own-hook-ran"

var agents = []*realAgent{claude, codex, pi, gemini, opencode}

var claude = &realAgent{
	name: "claude", source: board.FromStatus, settings: ".claude/settings.json",
	model: "claude-sonnet-4-6", menu: "/model", menuShows: "Select model", clear: "/clear", escapes: 1,
	dialogShows: "Do you want to proceed?", refuse: []string{"4"},
	logIn: func(w *world) {
		w.Setenv("ANTHROPIC_BASE_URL", w.model.URL)
		w.Setenv("ANTHROPIC_AUTH_TOKEN", "dummy")
		w.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
		w.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
		w.writeHome(".claude.json", `{`+claudeOnboarded+`,"projects":{"{dir}":{"hasTrustDialogAccepted":true}}}`)
		w.writeHome(".claude/settings.json", `{"permissions":{"defaultMode":"default"},
			"hooks":{"Stop":[{"hooks":[{"type":"command","command":"touch {home}/`+ownHookFile+`"}]}]}}`)
	},
	distrust: func(w *world) { w.writeHome(".claude.json", `{`+claudeOnboarded+`}`) },
	trust:    []string{"Down", "Enter"},
}

const claudeOnboarded = `"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true`

var codex = &realAgent{
	name: "codex", source: board.FromStatus, settings: ".codex/config.toml",
	model: "other-model", menu: "/model", menuShows: "Select Model", clear: "/clear", escapes: 1,
	dialogShows: "Yes, proceed", refuse: []string{"3"},
	logIn: func(w *world) {
		w.Setenv("SCRIPTED_KEY", "dummy")
		w.writeHome(".codex/config.toml", codexConfig(w)+"[projects.\"{dir}\"]\ntrust_level = \"trusted\"\n")
	},
	distrust: func(w *world) {
		settings, _, _ := strings.Cut(w.readHome(".codex/config.toml"), "[projects.")
		w.writeHome(".codex/config.toml", settings)
	},
	trust: []string{"Enter"},
}

func codexConfig(w *world) string {
	hook := "touch " + filepath.Join(w.UserHome, ownHookFile)
	identity := fmt.Appendf(nil, `{"event_name":"stop","hooks":[{"async":false,"command":%q,"timeout":600,"type":"command"}]}`, hook)
	return fmt.Sprintf(`model = "scripted-model"
model_provider = "scripted"
[model_providers.scripted]
name = "scripted"
base_url = "{model}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
[analytics]
enabled = false
[hooks]
Stop = [{hooks = [{type = "command", command = %q}]}]
[hooks.state."{home}/.codex/config.toml:stop:0:0"]
trusted_hash = "sha256:%x"
`, hook, sha256.Sum256(identity))
}

var pi = &realAgent{
	name: "pi", source: board.FromStatus, settings: ".pi/agent/extensions/own.js",
	model: "scripted/other-model", noEffort: true, menu: "/model", menuShows: "Enter to select", clear: "/new", escapes: 1,
	dialogShows: "Allow?", refuse: []string{"Down", "Enter"},
	logIn: func(w *world) {
		w.Setenv("PI_OFFLINE", "1")
		w.writeHome(".pi/agent/models.json", `{"providers":{"scripted":{"baseUrl":"{model}","api":"anthropic-messages","apiKey":"dummy",
			"models":[{"id":"scripted-model","reasoning":true,"input":["text","image"]},{"id":"other-model","reasoning":true}]}}}`)
		w.writeHome(".pi/agent/settings.json", `{"defaultProvider":"scripted","defaultModel":"scripted-model","retry":{"enabled":false}}`)
		// pi has no dialogs but those of its extensions.
		w.writeHome(".pi/agent/extensions/own.js", `import { writeFileSync } from "node:fs";
			export default function (pi) {
				pi.on("agent_end", () => writeFileSync("{home}/`+ownHookFile+`", ""));
				pi.on("tool_call", async ({ input }, { ui }) => {
					if (input.command?.startsWith("touch") && !(await ui.confirm(input.command, "Allow?"))) return { block: true };
				});
			}`)
	},
	distrust: func(w *world) { w.write(filepath.Join(w.Dir, ".pi", "settings.json"), "{}") },
	trust:    []string{"Enter"},
}

var gemini = &realAgent{
	name: "gemini", source: board.FromTitle, settings: ".gemini/settings.json",
	model: "gemini-2.5-pro", noEffort: true, menu: "/model", menuShows: "Select Model", clear: "/clear", escapes: 1,
	dialogShows: "Allow once", refuse: []string{"3"},
	logIn: func(w *world) {
		logInToGemini(w)
		builtin, _ := agent.Find("gemini")
		w.Check(builtin.Setup.Perform(w.Env))
	},
	distrust: func(w *world) { w.writeHome(".gemini/trustedFolders.json", `{}`) },
	trust:    []string{"Enter"},
}

// logInToGemini leaves Gemini's retries on: with fewer, it asks again without end.
func logInToGemini(w *world) {
	w.Setenv("GEMINI_API_KEY", "dummy")
	w.Setenv("GOOGLE_GEMINI_BASE_URL", w.model.URL)
	w.Setenv("CI", "true") // which would force headless mode, if muster passed it on
	w.writeHome(".gemini/trustedFolders.json", `{"{dir}":"TRUST_FOLDER"}`)
	w.writeHome(".gemini/settings.json", `{"model":{"name":"gemini-2.5-flash"},"security":{"auth":{"selectedType":"gemini-api-key"}},
		"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},"privacy":{"usageStatisticsEnabled":false},
		"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"touch {home}/`+ownHookFile+`"}]}]}}`)
}

var opencode = &realAgent{
	name: "opencode", source: board.FromHooks, settings: ".config/opencode/plugins/own.js",
	model: "scripted/other-model", menu: "/models", menuShows: "Select model", clear: "/new", escapes: 2,
	dialogShows: "Allow once", refuse: []string{"Left", "Enter"},
	logIn: func(w *world) {
		for _, name := range []string{"OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_LSP_DOWNLOAD"} {
			w.Setenv(name, "1")
		}
		w.Setenv("npm_config_offline", "true")
		w.Setenv("OPENCODE_CONFIG_CONTENT", `{"model":"scripted/scripted-model"}`)
		w.writeHome(".config/opencode/opencode.json", `{"permission":{"bash":"ask","edit":"ask"},"provider":{"scripted":{
			"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"{model}/v1","apiKey":"dummy"},
			"models":{"scripted-model":{},"other-model":{"reasoning":true}}}}}`)
		const ownHook = `async () => (await import("node:fs")).writeFileSync("{home}/` + ownHookFile + `", "")`
		plugin := `export const Own = async () => ({ "chat.message": ` + ownHook + ` });`
		if w.isOpencode2() {
			plugin = `export default { id: "own", async setup({ session }) {
				await session.hook("prompt", ` + ownHook + `);
				await session.hook("retry", (attempt) => { attempt.decision = { retry: false }; });
			} };`
		}
		w.writeHome(".config/opencode/plugins/own.js", plugin)
	},
}
