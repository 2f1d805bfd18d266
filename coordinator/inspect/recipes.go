package inspect

import (
	"path"
	"slices"
	"strings"
)

// recipeCall is a run of make or just.
type recipeCall struct {
	command
	just bool
	// files are those that it names. Without any, it takes the first of the candidates.
	files, candidates []string
	goals             []string
	vars              map[string]string
}

func recipeCallOf(c command) (recipeCall, bool) {
	call := recipeCall{just: c.program() == "just", vars: map[string]string{}}
	if !call.just && !among(c.program(), "make gmake") {
		return call, false
	}
	valued, chdir, names := "-C --directory -f --file --makefile -I -o -W", "-C --directory", "GNUmakefile makefile Makefile"
	if call.just {
		valued, chdir, names = "-f --justfile -d --working-directory", "", "justfile Justfile .justfile JUSTFILE"
	}
	opts, operands := mixed(c.args[1:], valued)
	call.command = c.in(opts.values(chdir))
	for _, word := range operands {
		if name, value, ok := strings.Cut(word, "="); ok {
			call.vars[name] = value
		} else if strings.Trim(word, "0123456789"+unknown) != "" { // not the number of -j
			call.goals = append(call.goals, word)
		}
	}
	for _, name := range opts.values("-f --file --makefile --justfile") {
		call.files = append(call.files, call.file(name))
	}
	for _, dir := range upwards(call.dir) {
		if len(call.files) == 0 && (call.just || dir == call.dir) {
			for name := range strings.FieldsSeq(names) {
				call.candidates = append(call.candidates, call.file(path.Join(top, dir, name)))
			}
		}
	}
	return call, true
}

// definition is a rule, a variable or a setting.
type definition struct {
	file string
	// names are what it defines. A variable's begins with "$".
	names []string
	// head is its first line, behind the conditions or attributes that apply to it.
	head         string
	needs, lines []string
	// global is set if it bears on every recipe.
	global bool
}

// recipeBook is what make or just reads.
type recipeBook struct {
	recipeCall
	tree        tree
	read        []string // files
	definitions []*definition
	values      map[string]string
	defaultGoal string
	phony       set
}

func (call recipeCall) open(t tree) *recipeBook {
	b := &recipeBook{recipeCall: call, tree: t, values: map[string]string{}, phony: set{}}
	if i := slices.IndexFunc(call.candidates, t.has); i >= 0 {
		b.files = call.candidates[i : i+1]
	}
	for _, file := range b.files {
		if b.just {
			b.dir = path.Dir(file)
		}
		b.include(file, 0)
	}
	if len(b.goals) == 0 {
		b.goals = []string{b.defaultGoal}
	}
	return b
}

func (b *recipeBook) include(file string, depth int) {
	if depth > maxDepth || slices.Contains(b.read, file) {
		return
	}
	b.read = append(b.read, file)
	text := strings.ReplaceAll(b.tree.text(file), "\\\n", " ")
	if b.just {
		b.readJustfile(file, text, depth)
	} else {
		b.readMakefile(file, text, depth)
	}
}

// used returns the definitions that bear on the goals, in the order of the files.
func (b *recipeBook) used() []*definition {
	named := map[string][]*definition{}
	var patterns []string
	for _, d := range b.definitions {
		for _, name := range d.names {
			if strings.Contains(name, "%") && named[name] == nil {
				patterns = append(patterns, name)
			}
			named[name] = append(named[name], d)
		}
	}
	used, wanted := map[*definition]bool{}, set{}
	var want func(name string, chain int)
	use := func(d *definition, part string, chain int) {
		used[d] = true
		for _, name := range slices.Concat(d.needs, b.variablesIn(d.head+"\n"+strings.Join(d.lines, "\n"))) {
			want(strings.Replace(name, "%", part, 1), chain)
		}
	}
	want = func(name string, chain int) {
		if len(wanted) > maxCommands || !wanted.add(name) {
			return
		}
		for _, d := range named[name] {
			use(d, "", chain)
		}
		if chain >= maxDepth || strings.HasPrefix(name, "$") || b.phony[name] {
			return
		}
		for _, pattern := range patterns {
			prefix, suffix, _ := strings.Cut(pattern, "%")
			if rest, ok := strings.CutPrefix(name, prefix); ok && strings.HasSuffix(rest, suffix) {
				for _, d := range named[pattern] {
					use(d, strings.TrimSuffix(rest, suffix), chain+1)
				}
			}
		}
	}
	for _, goal := range b.goals {
		want(goal, 0)
	}
	if len(used) == 0 {
		return nil
	}
	for _, d := range b.definitions {
		if d.global {
			use(d, "", 0)
		}
	}
	return slices.DeleteFunc(slices.Clone(b.definitions), func(d *definition) bool { return !used[d] })
}

var (
	makeReference = lazily(`\$[({]+([\w.-]+)|(?:call|ifn?def) +([\w.-]+)|\$(\w+)`)
	justReference = lazily(`([\w-]+)`)
)

func (b *recipeBook) variablesIn(text string) (names []string) {
	reference := makeReference
	if b.just {
		reference = justReference
	}
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		names = append(names, "$"+strings.Join(match[1:], ""))
	}
	return names
}

// recipes compares what the base and the work would do for a call, and traces the base's.
func (t *tracer) recipes(call recipeCall, from origin) {
	old := call.open(t.old)
	before := old.used()
	if len(before) == 0 {
		return
	}
	t.compareRecipes(old, call.open(t.new), before)
	var commands []command
	for _, d := range before {
		if len(d.lines) > 0 && strings.HasPrefix(d.lines[0], "#!") { // one script, where otherwise each line has its own shell
			commands = append(commands, commandsIn(old.expand(strings.Join(d.lines, "\n"), d), old.dir, "")...)
			continue
		}
		for _, line := range d.lines {
			commands = append(commands, commandsIn(strings.TrimLeft(old.expand(line, d), "@-+ \t"), old.dir, "")...)
		}
	}
	t.descend(commands, from)
}

func (t *tracer) compareRecipes(old, new *recipeBook, before []*definition) {
	added := set{}
	for _, edit := range t.edits {
		if !edit.Old.Exists() {
			added.add(stem(edit.Path))
		}
	}
	after := new.used()
	same := func(a, b *definition) bool { return slices.Equal(a.lines, b.lines) && sameList(a.head, b.head, added) }
	differ := !slices.EqualFunc(before, after, same) || !slices.Equal(old.goals, new.goals)
	for _, d := range before {
		// Make takes a target that is a file, and not phony, for done.
		if target := d.names[0]; !old.just && len(d.lines) > 0 && !new.phony[target] && t.new.has(old.file(target)) {
			differ = differ || old.phony[target]
			if !t.old.has(old.file(target)) {
				t.changed.add(old.file(target))
			}
		}
	}
	if !differ {
		return
	}
	var suspects []string
	for _, pair := range [][2][]*definition{{before, after}, {after, before}} {
		for _, d := range pair[0] {
			if !slices.ContainsFunc(pair[1], func(e *definition) bool { return same(d, e) }) {
				suspects = append(suspects, t.editsTo(d.file)...)
			}
		}
	}
	if len(suspects) == 0 { // the change is in what is included, or in the order
		suspects = slices.Concat(old.read, new.read)
	}
	for _, file := range suspects {
		t.blame(file)
	}
}

// sameList reports whether two lines have the same words, but for the names of
// new files that have joined a list of files.
func sameList(before, after string, added set) bool {
	want, last := strings.Fields(before), ""
	for word := range strings.FieldsSeq(after) {
		if len(want) > 0 && word == want[0] {
			want = want[1:]
		} else if !added[stem(word)] || strings.HasSuffix(last, "=") && (len(want) == 0 || path.Ext(word) == "" || path.Ext(word) != path.Ext(want[0])) {
			return false
		}
		last = word
	}
	return len(want) == 0
}
