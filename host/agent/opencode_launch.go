package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/home"
)

const (
	opencodeConfig = "OPENCODE_CONFIG_CONTENT"
	// opencodeOwnConfig keeps that variable as the person had it.
	opencodeOwnConfig = "MUSTER_OPENCODE_OWN_CONFIG"
	opencodeScript    = "opencode.mjs"
	opencode2Plugin   = "opencode2"
)

// Each command line has a flag that the other opencode refuses. So one that is
// taken for the other fails to start, and does not run a reader that can write.
const (
	opencode1Flag = "--no-pure"    // load plugins
	opencode2Flag = "--standalone" // in place of the shared service
)

func (a *opencode) Start(l Launch) (Command, error) {
	if l.Fork && l.Conversation.ID == "" {
		return Command{}, nothingToFork(l)
	}
	argv := opencodeAsLeft(l.Program.Argv, l)
	if l.Conversation.ID != "" { // the plugin names one only once it is stored
		argv = withoutSwitches(withoutFlags(argv, "--session", "-s", "--prompt"), "--continue", "-c", "--fork")
	}
	config, err := readOpencodeConfig(home.Getenv(l.Env, opencodeConfig))
	if err != nil {
		return Command{}, err
	}
	if slices.Contains(l.Installed.Flags, opencode2Flag) {
		return a.startVersion2(l, argv, config)
	}
	return a.startVersion1(l, argv, config)
}

func (a *opencode) startVersion1(l Launch, argv []string, config opencodeSettings) (Command, error) {
	argv = append(withoutSwitches(argv, "--pure"), opencode1Flag)
	argv = append(argv, option("--session", l.Conversation.ID)...)
	if name, _ := opencodeAgent(l); name != "" {
		argv = append(withoutFlags(argv, "--agent"), "--agent", name)
	}
	if l.Fork {
		argv, a.forking = append(argv, "--fork"), true
	}
	plugin, err := writeScript(l, opencodeScript)
	config.addPlugin("plugin", (&url.URL{Scheme: "file", Path: plugin}).String())
	return Command{
		Argv:  withModel(argv, l.Program.Model),
		Env:   append(opencode1Access(l.Program), opencodeConfig+"="+string(encode(config))),
		Unset: []string{"MUSTER_OPENCODE_PID"},
	}, err
}

// startVersion2 leaves to the plugin what opencode 2 has no flags for.
func (a *opencode) startVersion2(l Launch, argv []string, config opencodeSettings) (Command, error) {
	if hasFlag(argv, "--server") {
		return Command{}, errors.New("opencode cannot be given --server: muster's plugin and permissions would not reach that server")
	}
	a.needsPlugin = l.Program.Access == board.AccessRead || l.Conversation.ID != ""
	own := string(encode(config))
	script, err := writeScript(l, opencode2Plugin+"/server.mjs", opencode2Plugin+"/tui.mjs")
	config.addPlugin("plugins", filepath.Dir(script))
	if l.Program.Model != "" {
		config["model"] = encode(l.Program.Model)
	}
	if name, _ := opencodeAgent(l); name != "" && l.Conversation.ID == "" {
		config["default_agent"] = encode(name)
	}
	if l.Program.Access == board.AccessRead {
		config.add("permissions", decode[[]json.RawMessage](encode(opencode2ReaderRules))...)
	}
	return Command{
		Argv: append(withoutSwitches(argv, opencode2Flag), opencode2Flag),
		Env:  []string{opencodeConfig + "=" + string(encode(config)), opencodeOwnConfig + "=" + own},
	}, err
}

// opencodeSettings is the configuration that the person has in the environment.
type opencodeSettings map[string]json.RawMessage

func readOpencodeConfig(own string) (config opencodeSettings, err error) {
	if strings.TrimSpace(own) != "" {
		if err := json.Unmarshal([]byte(own), &config); err != nil {
			return nil, fmt.Errorf("%s must be plain JSON, so that muster can add its plugin: %w", opencodeConfig, err)
		}
	}
	if config == nil {
		config = opencodeSettings{}
	}
	return config, nil
}

func (c opencodeSettings) add(list string, items ...json.RawMessage) {
	c[list] = encode(append(decode[[]json.RawMessage](c[list]), items...))
}

// addPlugin puts a plugin in place of that of a session that this one was started from.
func (c opencodeSettings) addPlugin(list, plugin string) {
	c[list] = encode(slices.DeleteFunc(decode[[]json.RawMessage](c[list]), func(other json.RawMessage) bool {
		return strings.HasSuffix(decode[string](other), "/muster/"+filepath.Base(plugin))
	}))
	c.add(list, encode(plugin))
}
