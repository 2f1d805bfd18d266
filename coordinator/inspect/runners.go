package inspect

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// config is where a program's configuration may be.
type config struct {
	// files are looked for where it runs, beside its operands, and above those.
	// A name may end in "*" for any extension of a script or of data.
	files string
	// part picks what matters from a file. Without it, all does, even that the file is there.
	part func(text string) string
	// below is set if such files count in the directories below too.
	below bool
}

const configExtensions = "js cjs mjs ts cts mts json jsonc yml yaml"

var packageManagerConfig = []config{
	{files: ".npmrc .yarnrc .yarnrc.yml pnpm-workspace.yaml", part: blocks(`(?i)^[ \t]*(?:script-?shell|node-?options|ignore-?scripts|if-?present|yarn-?path)\b`)},
}

// runners are the test runners: their names, their first operand if only some
// run tests, the options that name a configuration, and the usual places.
var runners = []struct {
	names, verbs, options string
	configs               []config
}{
	{"pytest py.test tox nox", "", "-c --config-file", []config{
		{files: "pytest.ini .pytest.ini pytest.toml .pytest.toml"},
		{files: "pyproject.toml", part: keys(toml.Unmarshal, "tool.pytest")},
		{files: "setup.cfg tox.ini", part: sections(`^\[(?:tool:)?pytest\]`)},
		{files: "conftest.py", below: true, part: blocks(`^[ \t]*(?:collect_ignore|def pytest_(?:collect|pycollect|ignore_collect|deselected|runtest|pyfunc_call|sessionfinish|cmdline|report_teststatus))`)},
	}},
	{"tox", "", "-c --conf", []config{{files: "tox.toml"}, {files: "tox.ini", part: blocks(`^(?:commands|env_?list|ignore_|change_?dir|set_?env)`)}, {files: "pyproject.toml", part: keys(toml.Unmarshal, "tool.tox")}}},
	{"nox", "", "-f --noxfile", []config{{files: "noxfile.py"}}},
	{"jest react-scripts", "", "-c --config", []config{{files: "jest.config.*"}, inManifest("jest")}},
	{"vitest", "", "-c --config", []config{{files: "vitest.config.* vitest.workspace.*"}, {files: "vite.config.*", part: blocks(`\btest"?: `)}}},
	{"mocha _mocha", "", "--config", []config{{files: ".mocharc.* test/mocha.opts"}, inManifest("mocha")}},
	{"ava", "", "--config", []config{{files: "ava.config.*"}, inManifest("ava")}},
	{"jasmine", "", "--config", []config{{files: "spec/support/jasmine.*"}}},
	{"karma", "", "", []config{{files: "karma.conf.*"}}},
	{"playwright", "test", "-c --config", []config{{files: "playwright.config.*"}}},
	{"cypress", "run", "-C --config-file", []config{{files: "cypress.config.*"}}},
	{"bun", "test", "", []config{{files: "bunfig.toml", part: keys(toml.Unmarshal, "test")}}},
	{"deno", "test task", "", []config{{files: "deno.json deno.jsonc", part: keys(json.Unmarshal, "test tasks.test")}}},
	{"cargo", "test t nextest", "", []config{
		{files: ".cargo/config.toml .cargo/config", part: blocks(`^[ \t]*(?:[^#=\n]*\.)?(?:runner|nextest) *=`)},
		{files: "Cargo.toml", part: blocks(`^(?:(?:auto|doc)?tests? *= *false|default-members)`), below: true},
		{files: ".config/nextest.toml"},
	}},
	{"rspec", "", "-O --options", []config{{files: ".rspec"}}},
	{"rake", "", "-f --rakefile", []config{{files: "Rakefile", part: blocks(`TestTask|RakeTask|^task\b.*\b(?:test|spec|default)\b`)}, {files: ".rspec"}}},
	{"phpunit pest", "", "-c --configuration", []config{{files: "phpunit.xml phpunit.xml.dist phpunit.dist.xml"}}},
	{"composer", "test", "", []config{{files: "composer.json", part: keys(json.Unmarshal, "scripts.test")}}},
	{"mvn mvnw", "", "", []config{{files: ".mvn/maven.config"}, {files: "pom.xml", below: true, part: blocks(`<(?:skipTests|maven\.test\.[\w.]+|testFailureIgnore)>|<exclude>.*Test`)}}},
	{"gradle gradlew", "", "", []config{{files: "build.gradle build.gradle.kts", below: true, part: blocks(`^[ \t]*(?:(?:tasks\.)?test *[{.]|tasks\.\w+[(<]["']?[Tt]est\b)`)}}},
	{"task", "", "-t --taskfile", []config{{files: "Taskfile.*", part: blocks(`^  (?:test|check|lint|ci|default):`)}}},
}

// runner compares the configuration of the test runner that a command is.
func (t *tracer) runner(c command) {
	for _, r := range runners {
		if !among(c.program(), r.names) || !t.first(origin{}, r.names, c.dir, c.args) {
			continue
		}
		opts, operands := mixed(c.args[1:], r.options)
		if r.verbs != "" && (len(operands) == 0 || !among(operands[0], r.verbs)) {
			continue
		}
		for _, word := range opts.values(r.options) {
			named := config{}
			if i := slices.IndexFunc(r.configs, func(c config) bool { return among(path.Base(word), c.files) }); i >= 0 {
				named = r.configs[i]
			}
			t.compare(c.file(word), named)
		}
		t.configuration(c, r.configs, operands...)
	}
}

func (t *tracer) configuration(c command, configs []config, operands ...string) {
	dirs := upwards(c.dir)
	for _, word := range operands {
		file, _, _ := strings.Cut(word, "::")
		dirs = append(dirs, upwards(c.file(file))...)
	}
	slices.Sort(dirs)
	dirs = slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { end, _ := t.new.follow(dir); return !end.IsDir() })
	for _, config := range configs {
		for _, name := range config.names() {
			for _, dir := range dirs {
				t.compare(path.Join(dir, name), config)
			}
		}
		for _, edit := range t.edits {
			if config.below && among(path.Base(edit.Path), config.files) && slices.Contains(upwards(edit.Path), c.dir) {
				t.compare(edit.Path, config)
			}
		}
	}
}

func (c config) names() (names []string) {
	for name := range strings.FieldsSeq(c.files) {
		if start, open := strings.CutSuffix(name, "*"); open {
			for extension := range strings.FieldsSeq(configExtensions) {
				names = append(names, start+extension)
			}
		} else {
			names = append(names, name)
		}
	}
	return names
}

func (t *tracer) compare(file string, c config) {
	if len(t.editsTo(file)) == 0 {
		return
	}
	before, after := t.old.text(file), t.new.text(file)
	if c.part != nil && c.part(before) != c.part(after) || c.part == nil && (t.old.has(file) != t.new.has(file) || tidy(before) != tidy(after)) {
		t.blame(file)
	}
}

// tidy drops blank lines, and lines that are comments.
func tidy(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if start := strings.TrimSpace(line); start != "" && start[0] != '#' && !strings.HasPrefix(start, "// ") {
			kept.WriteString(strings.TrimRight(line, " \t\n") + "\n")
		}
	}
	return kept.String()
}

// blocks picks the lines that match, with those that are indented under them.
func blocks(expr string) func(string) string {
	start := lazily("(?m)" + expr)
	return func(text string) string {
		var picked strings.Builder
		text = tidy(text)
		for at := start().FindStringIndex(text); at != nil; at = start().FindStringIndex(text) {
			end := blockEnd(text, at[0], at[1])
			picked.WriteString(text[at[0]:end])
			text = text[end:]
		}
		return picked.String()
	}
}

// sections picks the sections of an INI file whose headings match.
func sections(expr string) func(string) string {
	heading := lazily(expr)
	return func(text string) string {
		var picked strings.Builder
		inside := false
		for line := range strings.Lines(tidy(text)) {
			if line[0] == '[' {
				inside = heading().MatchString(line)
			}
			if inside && line[0] != ';' {
				picked.WriteString(line)
			}
		}
		return picked.String()
	}
}

// keys picks values by their dotted names. All of a file that does not parse matters.
func keys(unmarshal func([]byte, any) error, names string) func(string) string {
	return func(text string) (picked string) {
		var document any
		if strings.TrimSpace(text) != "" && unmarshal([]byte(text), &document) != nil {
			return text
		}
		for name := range strings.FieldsSeq(names) {
			value := document
			for key := range strings.SplitSeq(name, ".") {
				table, _ := value.(map[string]any)
				value = table[key]
			}
			picked += fmt.Sprintf("%#v\n", value)
		}
		return picked
	}
}

func inManifest(key string) config {
	return config{files: manifestName, part: keys(json.Unmarshal, key)}
}
