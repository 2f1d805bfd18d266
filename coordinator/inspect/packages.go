package inspect

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

const manifestName = "package.json"

// manifest returns a package's name and scripts. One that does not parse has none.
func (t tree) manifest(file string) (name string, scripts map[string]string) {
	var keys map[string]json.RawMessage // a struct would match "Scripts" too
	_ = json.Unmarshal([]byte(t.text(file)), &keys)
	_ = json.Unmarshal(keys["name"], &name)
	_ = json.Unmarshal(keys["scripts"], &scripts)
	return name, scripts
}

// packageManager traces the scripts of package.json that a command runs.
func (t *tracer) packageManager(c command, from origin) {
	program := c.program()
	if !among(program, "npm pnpm yarn bun node turbo lerna npm-run-all run-s run-p concurrently") {
		return
	}
	chdir, choose := "--prefix -C --dir --cwd", "--workspace --filter -F --scope"
	if program == "npm" {
		choose += " -w"
	}
	valued := chdir + " " + choose + " --run --loglevel"
	opts, words := mixed(c.args[1:], valued)
	c = c.in(opts.values(chdir))
	chosen, all := opts.values(choose), opts.has("--workspaces -r --recursive") || slices.Contains(c.args, "-ws") || among(program, "turbo lerna")
	if len(words) > 1 && words[0] == "workspace" {
		chosen, words = words[1:2], words[2:]
	}
	for len(words) > 0 && among(words[0], "run run-script workspaces foreach") {
		all, words = all || words[0] == "workspaces", words[1:]
	}
	if program == "node" {
		words = opts.values("--run")
	}
	if len(words) == 0 || !t.first(from, c.dir, c.args) {
		return
	}
	rest := c.args[max(slices.Index(c.args[1:], words[0])+1, 1):] // the script or program, and its arguments
	names := words[:1]
	switch {
	case among(words[0], "exec x dlx"):
		if _, args := leading(rest[1:], "-p --package"); len(args) > 0 {
			t.trace([]command{c.with(args)}, from)
		}
		return
	case among(words[0], "t tst") && among(program, "npm pnpm"):
		names = []string{"test"}
	case program == "npm" && !slices.Contains(c.args, "run") && !slices.Contains(c.args, "run-script") && !among(words[0], "test start"):
		return // one of its own commands, such as ci
	case program == "concurrently":
		for _, word := range words {
			t.trace(commandsIn(strings.Replace(word, "npm:", "npm run ", 1), c.dir, ""), from)
		}
		return
	case among(program, "turbo npm-run-all run-s run-p"):
		names = words
	}
	found := false
	for _, file := range t.packages(c, chosen, all) {
		for _, name := range names {
			found = t.packageScript(file, name, from) || found
		}
	}
	switch {
	case found:
		t.configuration(c, packageManagerConfig)
	case program == "bun" && path.Ext(rest[0]) != "":
		t.trace([]command{c.with(append([]string{"node"}, rest...))}, from)
	case among(program, "pnpm yarn bun"): // they run a dependency's program as well
		t.trace([]command{c.with(rest)}, from)
	}
}

// packages lists the manifests in which a command looks for its script. Of a
// workspace's, those count in whose directory the work has changed something.
func (t *tracer) packages(c command, chosen []string, all bool) (files []string) {
	if !all && len(chosen) == 0 {
		for _, dir := range upwards(c.dir) {
			if file := path.Join(dir, manifestName); t.old.has(file) {
				for _, nearer := range files {
					t.blame(nearer)
				}
				return []string{file}
			}
			files = append(files, path.Join(dir, manifestName))
		}
		return nil
	}
	seen := set{c.dir: true}
	for _, edit := range t.edits {
		for _, dir := range upwards(path.Dir(edit.Path)) {
			file := path.Join(dir, manifestName)
			if !seen.add(dir) || !slices.Contains(upwards(dir), c.dir) || !t.old.has(file) {
				continue
			}
			name, _ := t.old.manifest(file)
			if len(chosen) == 0 || slices.ContainsFunc(chosen, func(word string) bool {
				word = strings.TrimSuffix(word, "...")
				return matches(word, name) || matches(word, path.Base(name)) || matches(c.file(word), dir)
			}) {
				files = append(files, file)
			}
		}
	}
	return files
}

// packageScript reports whether the base has the script, whose name may be a pattern.
func (t *tracer) packageScript(file, pattern string, from origin) (found bool) {
	_, before := t.old.manifest(file)
	_, after := t.new.manifest(file)
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if name != pattern && !matches(pattern, name) {
			continue
		}
		found = true
		for _, step := range []string{"pre" + name, name, "post" + name} {
			if before[step] != after[step] {
				t.blame(file)
			}
			t.descend(commandsIn(before[step], path.Dir(file), ""), from)
		}
	}
	return found
}
