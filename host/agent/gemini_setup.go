package agent

import (
	"bytes"
	"os"
	"path/filepath"
)

// Gemini CLI takes hooks for one launch only from files that root owns. So they
// are installed once, as an extension that does nothing outside a session of
// muster's: it runs the script that this variable names.
const geminiHookVariable = "MUSTER_GEMINI_HOOK"

const (
	geminiHookPrompt     hookEvent = "BeforeAgent"
	geminiHookBeforeTool hookEvent = "BeforeTool"
)

// geminiHookCommand also keeps quiet in a Gemini that another one's tool started.
const geminiHookCommand = `if [ -n "$` + geminiHookVariable + `" ] && [ -z "$GEMINI_CLI" ]; then sh "$` + geminiHookVariable + `"; fi`

var geminiSetup = &Setup{
	Missing: "receipts, the current tool, and the conversation after /clear",
	Describe: func(env []string) string {
		return "add a Gemini extension that reports to muster, in " + geminiExtensionDir(env)
	},
	Done: func(env []string) bool {
		for name, want := range geminiExtension() {
			if got, _ := os.ReadFile(filepath.Join(geminiExtensionDir(env), name)); !bytes.Equal(got, want) {
				return false
			}
		}
		return true
	},
	Perform: func(env []string) error {
		for name, data := range geminiExtension() {
			if err := writeFile(filepath.Join(geminiExtensionDir(env), name), data); err != nil {
				return err
			}
		}
		return nil
	},
}

// geminiExtension is the extension's files, by name.
func geminiExtension() map[string][]byte {
	return map[string][]byte{
		"gemini-extension.json": []byte(`{"name":"muster","version":"1.0.0"}`),
		"hooks/hooks.json": encode(map[string]hookTable{
			"hooks": newHookTable(commandHook{Name: "muster", Command: geminiHookCommand}, hookSessionStart, geminiHookPrompt, geminiHookBeforeTool),
		}),
	}
}

func geminiDir(env []string) string {
	return filepath.Join(agentHome(env, "GEMINI_CLI_HOME", ""), ".gemini")
}

func geminiExtensionDir(env []string) string {
	return filepath.Join(geminiDir(env), "extensions", "muster")
}
