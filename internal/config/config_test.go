package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"muster/board"
)

func load(t *testing.T, text string) (Config, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("config.toml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("config.toml")
}

// encodings are a file as different editors would save it.
func encodings(text string) []string {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	return []string{text, crlf, "\ufeff" + text, "\ufeff" + crlf}
}

func TestNoFileIsNeeded(t *testing.T) {
	got, err := Load(filepath.Join(t.TempDir(), "config.toml"))
	if err != nil || !reflect.DeepEqual(got, Default()) || !reflect.DeepEqual(got.Policy(), board.DefaultPolicy()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestSettingsReplaceOnlyTheirOwnDefaults(t *testing.T) {
	const text = `default_agent = "mine"
[agents.mine]
command = ["my-agent", "--tui"]
[queue]
pause_on_question = true
[sessions]
park_after = "0"
max_idle = 5
[timing]
retry_backoff = "1m30s"
`
	want := board.DefaultPolicy()
	want.PauseOnQuestion, want.ParkAfter, want.MaxIdleSessions, want.RetryBackoff = true, 0, 5, 90*time.Second
	for _, file := range encodings(text) {
		got, err := load(t, file)
		if err != nil || !reflect.DeepEqual(got.Policy(), want) || !slices.Equal(got.Command(got.DefaultAgent, nil), []string{"my-agent", "--tui"}) {
			t.Errorf("%.30q: got %+v, %v", file, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"# mine\ndefualt_agent = 'claude'\n":                  `2: defualt_agent: unknown key; did you mean "default_agent"?`,
		"[timing]\n\nstall_afer = '1m'\n":                     `3: timing.stall_afer: unknown key; did you mean "stall_after"?`,
		"\n[session]\nmax_idle = 1\n":                         `2: session: unknown key; did you mean "sessions"?`,
		"[agents.mine]\ncomand = ['x']\n":                     `2: agents.mine.comand: unknown key; did you mean "command"?`,
		"[agents.mine]\ncommand = 'x --y'\n":                  `2: agents.mine.command: it should be a list`,
		"[machines.local]\nssh = 'x'\n":                       `1: machines.local: that name is reserved`,
		"[machines.'a/b']\nssh = 'x'\n":                       `1: machines.a/b: a name is letters and digits`,
		"[machines.'a..b']\nssh = 'x'\n":                      `1: machines.a..b: git takes no name with ".."`,
		"[machines.'x.lock']\nssh = 'x'\n":                    `1: machines.x.lock: git takes no name`,
		"[machines.box]\nprogram = 'x'\n":                     `1: machines.box: give ssh`,
		"[machines.box]\nssh = 'x'\nvia = ['y']\n":            `1: machines.box: give ssh or via, not both`,
		"[machines.box]\nvia = []\n":                          `2: machines.box.via: a program is needed`,
		"[machines.box]\nssh = '-oProxyCommand=x'\n":          `2: machines.box.ssh: it is one destination`,
		"[sessions]\nmax_idle = 'many'\n":                     `2: sessions.max_idle: it should be a whole number`,
		"[queue]\npause_on_question = 'yes'\n":                `2: queue.pause_on_question: it should be true or false`,
		"[sessions]\nmax_idle = -1\n":                         `2: sessions.max_idle: it cannot be negative`,
		"[timing]\nquiet = 'soon'\n":                          `2: timing.quiet: "soon" is not a length of time`,
		"[timing]\nquiet = 5\n":                               `2: timing.quiet: "5" is not a length of time`,
		"[timing]\nquiet = '0s'\n":                            `2: timing.quiet: it must be longer than zero`,
		"\ndefault_agent = claude\n":                          `2: default_agent: `,
		"\ndefault_agent = 'clod'\n":                          `2: default_agent: there is no agent "clod"; the agents are claude`,
		"\n[agents.mine]\nresume = ['x']\n":                   `2: agents.mine.command: a program is needed`,
		"[agents.claude]\nresume = ['claude', '-c']\n":        `2: agents.claude.resume: only a custom agent`,
		"[agents.command]\ncommand = ['x']\n":                 `1: agents.command: that name is reserved`,
		"[sessions]\nmax_idle = 1\nmax_idle = 2\n":            `3: sessions.max_idle: `,
		"[queue]\n[sessions]\nmax_idle = 1\n[queue]\n":        `4: queue: `,
		"[board]\ntheme = 'blue'\n":                           `2: board.theme: "blue" is not one of ["auto" "light" "dark"]`,
		"[notify]\nterminal = 'none'\n":                       `2: notify.terminal: "none" is not one of`,
		"[notify]\ncommand = ['']\n":                          `2: notify.command: it must begin with a program`,
		"[agents.a]\ncommand = ['x']\nresume = [' ']\n":       `3: agents.a.resume: a program is needed`,
		"[agents.claude]\nmax_runs = -1\n":                    `2: agents.claude.max_runs: it cannot be negative`,
		"[agents.'a:b']\ncommand = ['x']\n":                   `1: agents.a:b: a name cannot`,
		"[agents.a]\ncommand = [\n'x',\n1]\n":                 `4: agents.a.command: it should be a list`,
		"timing = { settle = '1s', quit = '1s' }\n":           `1: timing.quit: unknown key; did you mean "quiet"?`,
		"[work]\nroles = { plan = 'pi', lead = [] }\n":        `2: work.roles.plan: it should be a list`,
		"[timing.quiet]\nseconds = 1\n":                       `2: timing.quiet: it should be a length of time`,
		"[[agents]]\nname = 'x'\n":                            `1: agents: it should be a table`,
		"# mine\rdefault_agent = 'pi'\r":                      `1: carriage returns are not allowed`,
		"[work]\nmax_runs = 0\n":                              `2: work.max_runs: it must be at least 1`,
		"[work]\nrun_budget = 0\n":                            `2: work.run_budget: it must be at least 1`,
		"[work]\nmax_revisions = -1\n":                        `2: work.max_revisions: it cannot be negative`,
		"[work.roles]\nreview = ['shell']\n":                  `2: work.roles.review: a shell cannot fill a role`,
		"[work.args.lead]\nclod = ['-v']\n":                   `2: work.args.lead.clod: there is no agent "clod"`,
		"agents.a.command = ['x']\nwork.roles.plan = ['a:m']": `2: work.roles.plan: only built-in agents take a model`,
		"[Timing]\nquit = '1s'\n":                             `2: Timing.quit: unknown key; did you mean "quiet"?`,
		"[sessions]\nmax_idle = 'x'\n[\n":                     `2: sessions.max_idle: it should be a whole number`,
		"default_agent = “claude”\n":                          `1: default_agent: '“' (U+201C) cannot stand there`,
		"default_agent\u00a0= 'claude'\n":                     `1: default_agent: '\u00a0' (U+00A0) cannot stand there`,
		"[queue]\npause_on_question = true\n[timing\n ":       `3: `,
	} {
		for _, file := range encodings(text) {
			got, err := load(t, file)
			if err == nil || !strings.HasPrefix(err.Error(), "config.toml:"+want) || !reflect.DeepEqual(got, Default()) {
				t.Errorf("%q:\n got %v\nwant config.toml:%s", file, err, want)
				break
			}
		}
	}
}

func TestStraySpacesAroundAWordAreIgnored(t *testing.T) {
	got, err := load(t, "default_agent = ' pi'\nboard.theme = 'dark '\nnotify.terminal = ' off '\n")
	if err != nil || got.DefaultAgent != "pi" || got.Board.Theme != ThemeDark || got.Notify.Terminal != RingOff {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFileThatIsCutShortIsBlamedOnOneOfItsLines(t *testing.T) {
	const whole = "# é\r\ndefault_agent = \"\"\"\npi\"\"\"\ntiming = { quiet = \"1\\u0073\" }\n[agents.'é']\ncommand = [\n  'x',\n]\n"
	for end := range len(whole) {
		text, line := whole[:end], 1
		if _, err := load(t, text); err != nil {
			if _, scanErr := fmt.Sscanf(err.Error(), "config.toml:%d:", &line); scanErr != nil || line < 1 || line > strings.Count(text, "\n")+1 {
				t.Errorf("%q: got %v", text, err)
			}
		}
	}
}

func TestUTF16IsNamed(t *testing.T) {
	if _, err := load(t, "\xff\xfe#\x00"); err == nil || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("got %v", err)
	}
}

// install makes a home whose bin holds programs, and returns an environment with that as its PATH.
func install(t *testing.T, programs ...string) (bin string, env []string) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	bin = filepath.Join(user, "bin")
	if err := os.Mkdir(bin, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		if err := os.WriteFile(filepath.Join(bin, program), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return bin, []string{"PATH=" + bin}
}

func TestProgram(t *testing.T) {
	bin, env := install(t, "codex", "mine", "make")
	mine := filepath.Join(bin, "mine")
	c := Config{Agents: map[string]Agent{
		"mine":  {Command: []string{"~/bin/mine", "~/x"}, Resume: []string{"~/bin/mine", "-c"}},
		"plain": {Command: []string{"mine"}},
	}}
	for _, test := range []struct {
		choice Choice
		want   board.Program
	}{
		{Choice{}, board.Program{Agent: "codex", Argv: []string{"codex"}, Resumes: true}},
		{Choice{Agent: "codex", Model: "m"}, board.Program{Agent: "codex", Argv: []string{"codex"}, Model: "m", Resumes: true}},
		{Choice{Args: []string{"make", "all"}}, board.Program{Agent: board.AgentCommand, Argv: []string{"make", "all"}}},
		{Choice{Agent: "shell"}, board.Program{Agent: board.AgentShell, Argv: []string{"/bin/sh"}}},
		{Choice{Agent: "plain"}, board.Program{Agent: "plain", Argv: []string{"mine"}}},
		{
			Choice{Agent: "mine", Args: []string{"-v"}},
			board.Program{Agent: "mine", Argv: []string{mine, "~/x", "-v"}, ResumeArgv: []string{mine, "-c", "-v"}, Resumes: true},
		},
	} {
		if got, err := c.Program(test.choice, "/", env); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%+v: got %+v, %v", test.choice, got, err)
		}
	}
	for want, choice := range map[string]Choice{
		`there is no agent "clod"`: {Agent: "clod"},
		`"claude" was not found`:   {Agent: "claude"},
		"only built-in agents":     {Agent: "mine", Model: "m"},
		"gemini takes no effort":   {Agent: "gemini", Effort: "low"},
	} {
		if _, err := c.Program(choice, "/", env); board.CodeOf(err) != board.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", choice, err, want)
		}
	}
}

func TestWithNoAgentTheDefaultIsThePersonsShell(t *testing.T) {
	_, env := install(t, "fish")
	got, err := Default().Program(Choice{}, "/", append(env, "SHELL=fish"))
	if err != nil || got.Agent != board.AgentShell || got.Argv[0] != "fish" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARoleGetsItsInstalledAgentsInOrder(t *testing.T) {
	_, env := install(t, "claude", "codex")
	c, err := load(t, `[work]
roles = { review = ["pi", "codex", "claude: opus"], lead = [] }
args.plan.codex = ["--search"]
`)
	if err != nil {
		t.Fatal(err)
	}
	staff := c.Staff("/", env)
	for role, want := range map[board.Role][]string{
		board.RoleReview:    {"codex", "claude opus"},
		board.RoleImplement: {"claude", "codex"},
		board.RoleResearch:  {"claude", "codex --search"},
		board.RoleLead:      nil,
	} {
		var got []string
		for _, program := range staff[role] {
			got = append(got, strings.TrimSpace(strings.Join(program.Argv, " ")+" "+program.Model))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", role, got, want)
		}
	}
}
