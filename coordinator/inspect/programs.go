package inspect

import (
	"path"
	"slices"
	"strings"
)

// options are a command's options and their values, in order.
type options [][2]string

func (o options) values(names string) (values []string) {
	for _, option := range o {
		if among(option[0], names) {
			values = append(values, option[1])
		}
	}
	return values
}

func (o options) has(names string) bool { return len(o.values(names)) > 0 }

func isOperand(word string) bool { return !strings.HasPrefix(word, "-") }

// leading splits off the options before the first operand. Those in valued take a value.
func leading(args []string, valued string) (opts options, rest []string) {
	for len(args) > 0 && (!isOperand(args[0]) || strings.HasPrefix(args[0], "+")) {
		word := args[0]
		args = args[1:]
		name, value, joined := strings.Cut(word, "=")
		if !strings.HasPrefix(word, "--") && !among(name, valued) { // letters, as in -euo pipefail or -Cdir
			for ; len(word) > 2 && !among(word[:2], valued); word = word[:1] + word[2:] {
				opts = append(opts, [2]string{word[:2]})
			}
			cut := min(2, len(word))
			name, value, joined = word[:cut], word[cut:], len(word) > 2
		}
		if !joined && among(name, valued) && len(args) > 0 {
			value, args = args[0], args[1:]
		}
		opts = append(opts, [2]string{name, value})
	}
	return opts, args
}

// mixed is leading for a program whose options may follow its operands, up to "--".
func mixed(args []string, valued string) (opts options, operands []string) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for len(args) > 0 {
		more, rest := leading(args, valued)
		first := min(1, len(rest))
		opts, operands, args = append(opts, more...), append(operands, rest[:first]...), rest[first:]
	}
	return opts, operands
}

// in moves a command to each directory in turn.
func (c command) in(dirs []string) command {
	for _, dir := range dirs {
		c.dir = c.file(dir)
	}
	return c
}

func (c command) with(args []string) command {
	c.args = args
	return c
}

func (c command) program() string { return path.Base(c.args[0]) }

// wrappers run the command that follows their own arguments.
var wrappers = []struct {
	names, verb   string
	valued, chdir string // options
	operands      int
}{
	{names: "exec time nohup setsid builtin command cross-env chronic"},
	{names: "env", valued: "-u --unset -C --chdir", chdir: "-C --chdir"},
	{names: "timeout gtimeout", valued: "-k -s --kill-after --signal", operands: 1},
	{names: "flock", valued: "-w", operands: 1},
	{names: "nice sudo stdbuf xvfb-run xargs dotenv", valued: "-n -u -o -e -i -s -I -P"},
	{names: "npx bunx pnpx uvx c8 nyc", valued: "-p --package --from --with -r --reporter"},
	{names: "uv poetry pipenv pdm hatch rye pixi conda", verb: "run", valued: "--with --extra --group --python -p -n -e --project --directory", chdir: "--directory"},
	{names: "bundle mise", verb: "exec"},
}

// interpreter runs the script that is its first operand.
type interpreter struct {
	names, verb string
	shell       bool
	// Its options: those with a value, those with which it runs no script, and
	// those which name a module to run or a file to load first.
	valued, inert, module, preload string
}

var interpreters = []interpreter{
	{names: "sh bash dash zsh ksh ash source .", shell: true, valued: "-o +o -O", inert: "-n -s"},
	{names: "python pypy", valued: "-W -X -m -c", inert: "-c", module: "-m"},
	{names: "coverage", verb: "run", valued: "-m --source --rcfile --omit --include", module: "-m"},
	{
		names: "node tsx ts-node", valued: "-r --require --import --loader --env-file -e -p",
		inert: "-e -p -c --eval --print --check --test", preload: "-r --require --import",
	},
	{names: "deno", verb: "run"},
	{names: "go", verb: "run", valued: "-tags"},
	{names: "ruby perl", valued: "-I -r -e -M", inert: "-e -c"},
	{names: "php lua Rscript pwsh fish expect", valued: "-d -e", inert: "-l -e -r"},
}

func interpreterOf(program string) *interpreter {
	name := path.Base(program)
	for i, each := range interpreters {
		if among(name, each.names) || among(strings.TrimRight(name, "0123456789."), each.names) {
			return &interpreters[i]
		}
	}
	return nil
}

// script is a file that a command executes.
type script struct {
	name  string
	shell bool // whatever its first line says
}

// resolve returns the scripts that a command executes, and the commands that it
// stands for, as `env`, `sh -c` and `python -m` do.
func (c command) resolve() (scripts []script, inner []command) {
	execute := func(word string, shell bool) {
		if name := c.file(word); name != unknown && name != "." {
			scripts = append(scripts, script{name, shell})
		}
	}
	if strings.Contains(c.args[0], "/") {
		execute(c.args[0], false)
	}
	after := func(verb, valued string) (options, []string) {
		opts, rest := leading(c.args[1:], valued)
		if verb == "" {
			return opts, rest
		}
		if len(rest) == 0 || rest[0] != verb {
			return nil, nil
		}
		more, rest := leading(rest[1:], valued)
		return append(opts, more...), rest
	}
	for _, w := range wrappers {
		if among(c.program(), w.names) {
			opts, rest := after(w.verb, w.valued)
			for len(rest) > 0 && strings.Contains(rest[0], "=") {
				rest = rest[1:]
			}
			if len(rest) > w.operands && (c.program() != "command" || !opts.has("-v -V")) {
				inner = append(inner, c.in(opts.values(w.chdir)).with(rest[w.operands:]))
			}
		}
	}
	i := interpreterOf(c.args[0])
	if i == nil {
		return scripts, inner
	}
	opts, rest := after(i.verb, i.valued)
	for _, word := range opts.values(i.preload) {
		if strings.HasPrefix(word, ".") {
			execute(word, false)
		}
	}
	switch modules := opts.values(i.module); {
	case len(modules) > 0:
		execute(strings.ReplaceAll(modules[0], ".", "/")+".py", false)
		own := c.args[slices.IndexFunc(c.args, func(word string) bool { return strings.HasSuffix(word, modules[0]) })+1:]
		if len(own) < len(c.args)-1 {
			inner = append(inner, c.with(append(modules[:1], own...)))
		}
	case opts.has(i.inert) || len(rest) == 0:
	case i.shell && opts.has("-c"):
		for _, each := range commandsIn(rest[0], c.dir, "") {
			each.examined = each.examined || c.examined
			inner = append(inner, each)
		}
	case strings.Contains(rest[0], "node_modules/") || strings.Contains(rest[0], "vendor/bin/"):
		inner = append(inner, c.with(append([]string{stem(rest[0])}, rest[1:]...)))
	default:
		execute(rest[0], i.shell)
	}
	return scripts, inner
}

// Scripts lists the files, relative to the top, that shell commands execute
// directly, and those from which a make or just would take its recipes. It reads
// nothing, so some may not exist.
func Scripts(commands []string, dir string) (files []string) {
	var list func(commands []command)
	list = func(commands []command) {
		for _, c := range commands {
			scripts, inner := c.resolve()
			for _, s := range scripts {
				files = append(files, s.name)
			}
			if call, ok := recipeCallOf(c); ok {
				files = slices.Concat(files, call.files, call.candidates)
			}
			list(inner)
		}
	}
	for _, source := range commands {
		list(commandsIn(source, path.Clean(dir), ""))
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(name string) bool { return name == unknown })
}
